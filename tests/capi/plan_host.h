// A host in C, whose executor writes down all that it is told.
#pragma once

#include <tarn/tarn_plan.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Recorder {
    FILE* log;        // may be null
    int failing_call; // of the callbacks that can fail, from 1
    int calls;
    int alive[1024]; // for each id, the times that it was created less those that it was destroyed
    int errors;      // that came out of a call as the callback gave them; that call was made again
    int textures_asked;
    uint32_t readback_side;
    long steady_allocations;
    TarnPlanViewInfo info; // without its passes
} Recorder;

TarnExecutor recording_executor(Recorder* recorder);

/// Plans some frames with every option, and destroys all that it made.
TarnStatus plan_frames(Recorder* recorder, const char* world_path, TarnError* error);

// What the test gives the host.
enum { FRAMES = 6 };
uint64_t digest(const void* bytes, size_t count);
long allocations(void);
const void* zeros(size_t* count);
TarnHostShader replacement(void);

#ifdef __cplusplus
}
#endif
