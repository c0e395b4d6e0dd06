// `time-octomap FILE RUNS` prints the best time to load a map, and its occupied finest cells.

#include <octomap/OcTree.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>

int main(int count, char** arguments) {
    if (count != 3) return 2;
    using Clock = std::chrono::steady_clock;
    auto best = std::chrono::duration<double>::max();
    unsigned long long cells = 0;
    for (int run = std::stoi(arguments[2]); run > 0; --run) {
        octomap::OcTree map(1.0);
        const auto start = Clock::now();
        if (!map.readBinary(arguments[1])) return 1;
        best = std::min<decltype(best)>(best, Clock::now() - start);
        cells = 0;
        for (auto leaf = map.begin_leafs(); leaf != map.end_leafs(); ++leaf) {
            if (map.isNodeOccupied(*leaf)) cells += 1ULL << 3 * (16 - leaf.getDepth());
        }
    }
    std::printf("%.9f %llu\n", best.count(), cells);
}
