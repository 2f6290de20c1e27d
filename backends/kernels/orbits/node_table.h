// The massive bodies at the nodes of the adaptive steps that lie on a leg's grid. A row is one
// step. Each step of level 0 is followed by its two of level 1, and so on.
#pragma once

#include "backends/kernels/orbits/segments.h"
#include "core/orbits/collocation_table.h"

/// Writes the ranks from `first` to before `end`.
FUNCTION void fillNodeRow(Perturbers perturbers, GLOBAL const double *planets, int row, int first,
                          int end, GLOBAL NodeEntry *table)
{
    const int longest = row / TableRowsOfLongest;
    const int place = row % TableRowsOfLongest + 1;
    int steps = 1;
    while (2 * steps <= place)
        steps *= 2;
    const double days = (double)LongestAdaptiveDays / steps;
    const double clock =
        perturbers.direction
        * (perturbers.tableStart + longest * LongestAdaptiveDays + (place - steps) * days);
    GLOBAL const double *boundaries = segmentBoundaries(perturbers, planets);
    int segment = findSegment(perturbers, planets, clock);
    for (int k = 0; k < NodeCount; ++k) {
        const double later = perturbers.direction * days * gaussNodes[k];
        while (segment + 1 < perturbers.segments && boundaries[segment + 1] < clock + later)
            ++segment;
        while (segment > 0 && boundaries[segment] > clock + later)
            --segment;
        for (int rank = first; rank < end; ++rank) {
            double position[3];
            double velocity[3];
            stateOnSegment(perturbers, planets, segment, rank, clock, later, position, velocity);
            for (int a = 0; a < 3; ++a)
                table[row * (perturbers.bodies + ExtraRanks) + rank].axis[a][k] = position[a];
        }
    }
}

#ifdef ON_CPU
typedef NodeEntry TableEntry;

/// One body needs a few rows of a hundred, so the first step that needs a row fills it.
FUNCTION void requireNodeRow(Perturbers perturbers, const double *planets, int row,
                             NodeEntry *table)
{
    uint *state = (uint *)(table + perturbers.nodeRows * (perturbers.bodies + ExtraRanks)) + row;
    while (__atomic_load_n(state, __ATOMIC_ACQUIRE) != RowFilled) {
        if (atomicMaxUint(state, RowFilling) == RowEmpty) {
            fillNodeRow(perturbers, planets, row, 0, perturbers.bodies + ExtraRanks, table);
            __atomic_store_n(state, RowFilled, __ATOMIC_RELEASE);
        }
    }
}
#else
typedef const NodeEntry TableEntry;
#define requireNodeRow(perturbers, planets, row, table)
#endif
