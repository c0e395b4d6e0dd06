// Goes through the wheel's own header, as vesin's structs change between releases.

#include <vesin.h>

extern "C" {

VesinNeighborList* peer_vesin_new() { return new VesinNeighborList; }
size_t peer_vesin_pairs(const VesinNeighborList* list) { return list->length; }

void peer_vesin_free(VesinNeighborList* list) {
  vesin_free(list);
  delete list;
}

// Returns an error message, or null.
const char* peer_vesin_half_list(VesinNeighborList* list, const double (*points)[3], size_t count,
                                 const double (*cell)[3], double cutoff) {
  VesinOptions options{};
  options.cutoff = cutoff;
  options.n_threads = 1;
  const bool periodic[3] = {true, true, true};
  const char* error = nullptr;
  const int status =
      vesin_neighbors(points, count, cell, periodic, {VesinCPU, 0}, nullptr, options, list, &error);
  return status == VESIN_SUCCESS ? nullptr : error;
}
}
