// Rays against a triangle mesh in Embree 3.

#include <embree3/rtcore.h>
#include <pmmintrin.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

using Point = std::array<float, 3>;

namespace {

struct Ray {
  Point origin, direction;
};

enum class Route : uint32_t { Single, Packet8, Packet16, Stream };

RTCDevice device() {
  static const RTCDevice device = rtcNewDevice("threads=1");
  return device;
}

// Embree's manual asks for denormals to be flushed. The caller's mode comes back afterwards.
struct FlushDenormals {
  const unsigned saved = _mm_getcsr();
  FlushDenormals() { _mm_setcsr(saved | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(saved); }
};

// Traces `Packets` packets of `Width` rays a call. A lone `RTCRayHit` is a packet of width 1.
template <int Width, int Packets, class Make, class Answer, class Intersect>
void trace_by(size_t count, Make make, Answer answer, Intersect intersect) {
  constexpr size_t step = Width * Packets;
  struct alignas(Width == 1 ? 16 : 4 * Width) Packet : RTCRayHitNt<Width> {};
  static_assert(Width > 1 || sizeof(Packet) == sizeof(RTCRayHit));
  Packet packets[Packets] = {};
  for (size_t first = 0; first < count; first += step) {
    for (size_t i = 0; i < step; ++i) {
      // The last ray fills any spare lanes.
      const auto [o, d] = make(std::min(first + i, count - 1));
      auto& ray = packets[i / Width].ray;
      const size_t k = i % Width;
      ray.org_x[k] = o[0], ray.org_y[k] = o[1], ray.org_z[k] = o[2];
      ray.dir_x[k] = d[0], ray.dir_y[k] = d[1], ray.dir_z[k] = d[2];
      ray.tfar[k] = INFINITY;
      ray.mask[k] = ~0u;
      packets[i / Width].hit.geomID[k] = RTC_INVALID_GEOMETRY_ID;
    }
    intersect(packets);
    for (size_t i = 0; i < std::min(step, count - first); ++i) {
      const auto& ray = packets[i / Width].ray;
      const auto& hit = packets[i / Width].hit;
      const size_t k = i % Width;
      answer(first + i, ray.tfar[k],
             ray.dir_x[k] * hit.Ng_x[k] + ray.dir_y[k] * hit.Ng_y[k] + ray.dir_z[k] * hit.Ng_z[k]);
    }
  }
}

// Calls `answer(i, t, facing)` for each ray `make(i)`. `facing` is positive for a hit from behind.
template <class Make, class Answer>
void trace(RTCScene scene, Route route, size_t count, Make make, Answer answer) {
  const FlushDenormals flush;
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  alignas(64) int valid[16];
  std::fill_n(valid, 16, -1);
  switch (route) {
    case Route::Single:
      return trace_by<1, 1>(count, make, answer, [&](void* rays) {
        rtcIntersect1(scene, &context, static_cast<RTCRayHit*>(rays));
      });
    case Route::Packet8:
      return trace_by<8, 1>(count, make, answer, [&](void* rays) {
        rtcIntersect8(valid, scene, &context, static_cast<RTCRayHit8*>(rays));
      });
    case Route::Packet16:
      return trace_by<16, 1>(count, make, answer, [&](void* rays) {
        rtcIntersect16(valid, scene, &context, static_cast<RTCRayHit16*>(rays));
      });
    case Route::Stream:
      return trace_by<1, 256>(count, make, answer, [&](void* rays) {
        rtcIntersect1M(scene, &context, static_cast<RTCRayHit*>(rays), 256, sizeof(RTCRayHit));
      });
  }
}

}  // namespace

extern "C" {

const char* peer_embree_version() { return RTC_VERSION_STRING; }

RTCScene peer_embree_new(const Point* vertices, size_t vertex_count, const uint32_t* triangles,
                         size_t triangle_count, RTCBuildQuality quality) {
  const FlushDenormals flush;
  const RTCScene scene = rtcNewScene(device());
  const RTCGeometry mesh = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  // Copied, since Embree reads past the end of a shared buffer.
  const auto copy = [&](RTCBufferType type, RTCFormat format, const void* rows, size_t count) {
    std::memcpy(rtcSetNewGeometryBuffer(mesh, type, 0, format, 12, count), rows, 12 * count);
  };
  copy(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices, vertex_count);
  copy(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, triangles, triangle_count);
  rtcSetGeometryBuildQuality(mesh, quality);
  rtcCommitGeometry(mesh);
  rtcAttachGeometry(scene, mesh);
  rtcReleaseGeometry(mesh);
  rtcSetSceneBuildQuality(scene, quality);
  rtcCommitScene(scene);
  if (rtcGetDeviceError(device()) != RTC_ERROR_NONE) std::abort();
  return scene;
}

void peer_embree_free(RTCScene scene) { rtcReleaseScene(scene); }

void peer_embree_contains(RTCScene scene, const Point* points, size_t count, Route route,
                          bool* out) {
  RTCBounds b;
  rtcGetSceneBounds(scene, &b);
  // The shortest way out of the bounds crosses the fewest nodes.
  const auto make = [&](size_t i) {
    const auto [x, y, z] = points[i];
    const float gaps[] = {x - b.lower_x, b.upper_x - x, y - b.lower_y,
                          b.upper_y - y, z - b.lower_z, b.upper_z - z};
    static constexpr Point ways[] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                     {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};
    return Ray{points[i], ways[std::min_element(gaps, gaps + 6) - gaps]};
  };
  trace(scene, route, count, make,
        [&](size_t i, float t, float facing) { out[i] = (t < INFINITY) & (facing > 0); });
}

void peer_embree_first_hits(RTCScene scene, const Ray* rays, size_t count, Route route,
                            float* out) {
  const auto make = [&](size_t i) { return rays[i]; };
  trace(scene, route, count, make, [&](size_t i, float t, float) { out[i] = t; });
}
}
