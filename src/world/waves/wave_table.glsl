// The waves of one moment, as C++ and std140 both lay them out.

const int surface_wave_count = 32; // these move the surface, on the CPU and the GPU alike
// After them come two trains, each a wave of crests and a longer one of sets. The first is the surf: the
// leading swell, or else the wind's own. The second is the other swell.
const int surf_crests = 32;
const int surf_sets = 33;
const int crossing_crests = 34;
const int crossing_sets = 35;
const int wave_count = 36;

struct Wave {
    float cycles_x; // per metre
    float cycles_z;
    float phase;    // turns
    float length_m; // in deep water
    float bend_x;   // a slower wave that bends this one's crests, in cycles per metre
    float bend_z;
    float bend_phase;
    float unit_height_m; // amplitude where the spectrum's Phillips constant is 1
    float hertz;
    float bend_hertz;
    float heading_x;
    float heading_z;
};

struct WaveTable {
    Wave waves[wave_count];
    float peak_length_at_1m; // metres; it grows as fetch^(2/3)
    float phillips_at_1m;    // it falls as fetch^-0.22
    float developed_fetch_m; // past this the sea grows no more
    float flow_cycle;        // 0 to 1
    float stagger_phase_x;   // turns; staggers the flow's cycle from place to place
    float stagger_phase_z;
    float wind_mps;
    float bound_m;           // no crest or trough is further from the still level
    float surf_strength;     // 1, except while its train gives way to another
    float crossing_strength; // likewise
    float most_runup_m;
    float ripple_gain; // brings the slopes of the open sea to Cox and Munk's
    float lingering; // the least share of the spectrum's tail that short waves keep, however short the fetch
    float warp_phase_a; // turns of the three warps
    float warp_phase_b;
    float warp_phase_c;
    float most_phillips;
    float peaking;        // how much a gale sharpens crests
    float whitecap_cover; // the share of the open sea
    float highest_surf_m; // significant, before it shoals
    float whole_seconds;  // within speed_steps * wave_period_s
    float second;         // the fraction of it
    float downwind_x;
    float downwind_z;
};

const float wave_period_m = 4096.0f; // every wave repeats over this, so floats suffice anywhere
const float wave_period_s = 1024.0f; // and over this
const float speed_steps = 64.0f;     // a look's speed counts in these fractions of 1
const float flow_cycle_s = 1.6f;
const float stagger_cycles = 0.2f; // of the flow's, each way
const float stagger_cycles_per_m = 233.0f / 4096.0f;
const float warp_a_x = 10.0f / 4096.0f; // cycles per metre
const float warp_a_z = 5.0f / 4096.0f;
const float warp_b_x = -11.0f / 4096.0f;
const float warp_b_z = 14.0f / 4096.0f;
const float warp_c_x = 2.0f / 4096.0f;
const float warp_c_z = 7.0f / 4096.0f;
const float beach_run_s = 3.5f; // on a beach of 1 in 30, surf needs this times the root of its way in metres
const float beach_overrun_m = 9.0f;     // that way ends so far past the shore
const float swash_haste = 0.85f;        // the share of the surf's slowness that swash is spared
const float sheet_share = 0.4f;         // swash is this thick, for each metre that it has yet to climb
const float swash_turning_age = 0.293f; // turns after a crest, when its swash is highest
const float awash_depth_m = 0.05f;      // dry ground in deeper water is a rock or a wall, and no beach
const float heave_reach_m = 28.0f; // over which a churn of 1 dies out, so that its rings have their length
const float standing_peaking =
    0.25f; // a standing wave's crest is higher by this share, and its trough less deep
const float drowning_rise_m = 0.5f; // a level that has moved so far has no standing waves
const float froth_life_s = 3.4f;    // of thick foam; Callaghan et al. (2012) found 1.4 to 4.8
const float lace_life_s = 24.0f;    // of the strands that it leaves
