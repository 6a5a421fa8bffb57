// Asks the native library what the tests and the benchmark ask the package, since `tarn query` rounds:
//     native-queries WORLD QUERY TIME_S BATCH ROUNDS <questions >answers
// The query `checksum` asks nothing, and answers with that of live water.
// Both are C's structs. It ends by printing to stderr the seconds that the quickest round took.
#define TARN_NO_VULKAN
#include <tarn/tarn.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { most_bytes = 64 << 20 };
enum Query { still, surface, motion, rays, ground, checksum, query_count };

static const struct {
    const char* name;
    size_t question, answer; // in bytes
} queries[query_count] = {
    {"still", sizeof(TarnDVec3), sizeof(TarnSurfaceSample)},
    {"surface", sizeof(TarnDVec3), sizeof(TarnSurfaceSample)},
    {"motion", sizeof(TarnDVec3), sizeof(TarnMotionSample)},
    {"rays", sizeof(TarnRay), sizeof(TarnRayHit)},
    {"ground", sizeof(TarnXz), sizeof(TarnGroundSample)},
    {"checksum", 0, sizeof(uint64_t)},
};

static TarnError error;

static void check(TarnStatus status) {
    if (status != TARN_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static TarnStatus ask(enum Query query, const TarnSnapshot* water, double time_s, const void* in,
                      size_t count, void* out) {
    switch (query) {
    case still:
        return tarn_sample_still_water(water, in, count, out, &error);
    case surface:
        return tarn_sample_surface(water, time_s, in, count, out, &error);
    case motion:
        return tarn_sample_motion(water, time_s, in, count, out, &error);
    case rays:
        return tarn_cast_rays(water, time_s, in, count, out, &error);
    default:
        return tarn_sample_ground(water, in, count, out, &error);
    }
}

int main(int argument_count, char** arguments) {
    enum Query query = still;
    while (argument_count == 6 && query < query_count && strcmp(queries[query].name, arguments[2]) != 0) {
        ++query;
    }
    if (argument_count != 6 || query == query_count) {
        fputs("see the top of native-queries.c for its usage\n", stderr);
        return 2;
    }
    const double time_s = atof(arguments[3]);
    const size_t batch = (size_t)atol(arguments[4]);
    const int rounds = atoi(arguments[5]);

    TarnWorld* world = NULL;
    TarnSnapshot* water = NULL;
    check(tarn_world_open_file(arguments[1], NULL, &world, &error));
    check(tarn_world_load_all(world, NULL, &error));
    check(tarn_world_advance(world, time_s, &error));
    if (query == checksum) {
        uint64_t sum = 0;
        check(tarn_world_live_checksum(world, &sum, &error));
        return fwrite(&sum, sizeof sum, 1, stdout) == 1 ? 0 : 1;
    }
    check(tarn_snapshot_create(world, &water, &error));

    char* questions = malloc(most_bytes);
    const size_t count =
        fread(questions, queries[query].question, most_bytes / queries[query].question, stdin);
    char* answers = calloc(count, queries[query].answer);
    check(ask(query, water, time_s, questions, count, answers));
    fwrite(answers, queries[query].answer, count, stdout);

    double least_s = INFINITY;
    for (int round = 0; round < rounds; ++round) {
        const double start_s = now_s();
        for (size_t first = 0; first + batch <= count; first += batch) {
            check(ask(query, water, time_s, questions + first * queries[query].question, batch, answers));
        }
        least_s = fmin(least_s, now_s() - start_s);
    }
    fprintf(stderr, "%.9f\n", least_s);
    return 0;
}
