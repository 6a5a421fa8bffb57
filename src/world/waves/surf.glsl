// Swell, surf and swash, in the same subset of GLSL. It follows waves.glsl.

struct Surf {
    real height_m;
    Planar slope; // this and the rise are those of the crests alone, which is enough for shading
    real rise_mps;
    Planar velocity; // of the water
    real age;        // turns since the last crest passed, 0 to 1
    real breaking;   // 0 to 1
    real range_m;    // from trough to crest
    real runup_m;    // how high this wave would climb a beach here
};

Surf no_surf() {
    return Surf(0.0f, Planar(0.0f, 0.0f), 0.0f, Planar(0.0f, 0.0f), 0.0f, 0.0f, 0.0f, 0.0f);
}

struct TrainPhase {
    real turns;
    Planar gradient; // a metre
    real hertz;      // at which it falls
};

// A plane wave whose crests wander by `wander_turns`. `held` is 1 if the bed holds it back, and else 0.
TrainPhase train_phase(Wave wave, float wander_turns, float held, WavePlace place, real x, real z) {
    Planar wander =
        turned(wave.bend_x * x + wave.bend_z * z + (wave.bend_phase - wave.bend_hertz * place.lead_s));
    real turns = wave.cycles_x * x + wave.cycles_z * z + wander_turns * wander.z +
                 (wave.phase + wave.hertz * (held * place.delay_s - place.lead_s));
    real bending = (6.2831853f * wander_turns) * wander.x;
    return TrainPhase(turns - nearest_whole(turns),
                      Planar(wave.cycles_x + (held * wave.hertz) * place.delay_x + wave.bend_x * bending,
                             wave.cycles_z + (held * wave.hertz) * place.delay_z + wave.bend_z * bending),
                      wave.hertz + wave.bend_hertz * bending);
}

// Where a train is in its cycle, and in that of its sets.
struct Train {
    TrainPhase crests;
    TrainPhase sets;
};

Train train_at(int first, float held, WavePlace place, real x, real z) {
    const float crest_wander = 0.1f; // turns
    const float set_wander = 0.17f;
    int second = first + 1;
    return Train(train_phase(table.waves[first], crest_wander, held, place, x, z),
                 train_phase(table.waves[second], set_wander, held, place, x, z));
}

// A very little way on: by (x, z), and by `clock_s` of the waves' own clock.
Train train_after(Train at, real x, real z, real clock_s) {
    at.crests.turns =
        at.crests.turns + (at.crests.gradient.x * x + at.crests.gradient.z * z - at.crests.hertz * clock_s);
    at.sets.turns =
        at.sets.turns + (at.sets.gradient.x * x + at.sets.gradient.z * z - at.sets.hertz * clock_s);
    return at;
}

// From trough to crest, in significant heights, as the sets go from -1 to 1. Its mean square is a half.
real range_in_set(real sets) {
    return 0.675f + 0.3f * sets;
}

// The mean, from here to the shore.
real beach_slope(WavePlace place) {
    const float least_run_m = 2.5f; // at the shore itself the slope is that of medium sand
    const float least_rise_m = 0.1f;
    const float steepest = 0.15f;
    return min((abs(place.depth_m) + least_rise_m) / (abs(place.shore_m) + least_run_m), steepest);
}

// The height that 2% of waves pass (Stockdon et al. 2006). `swell_root` is that of height times length.
real runup_of(real swell_root, real slope) {
    return 1.1f * swell_root * (0.35f * slope + 0.5f * sqrt(0.563f * slope * slope + 0.004f));
}

// In the highest set. It is 0 away from the sea.
real highest_runup(SeaState sea) {
    real at_sea = min(max(1.0f + sea.place.swell_m, 0.0f), 1.0f);
    real swell_root = sqrt(sea.surf_m * table.waves[surf_crests].length_m);
    return at_sea * min(runup_of(swell_root, beach_slope(sea.place)), table.most_runup_m);
}

real runup_in_set(real sets) {
    return 0.75f + 0.25f * sets;
}

// What a depth does to a wave, by linear theory.
struct Shoaling {
    real slowing; // its speed and length, over those in deep water
    real growth;  // likewise its height
};

// Hunt's (1979) solution of the dispersion relation.
Shoaling shoaling_at(real depth_m, float deep_length_m) {
    const float least_depth_m = 0.3f;
    const float deep = 8.0f; // radians
    real x = min(max(depth_m, least_depth_m) * (6.2831853f / deep_length_m), deep);
    real radians = sqrt(
        x * x + x / (1.0f + x * (0.6667f + x * (0.3556f + x * (0.1608f + x * (0.0632f + 0.0218f * x))))));
    real slowing = x / radians;
    return Shoaling(slowing, 1.0f / sqrt(slowing + radians * (1.0f - slowing * slowing)));
}

// A wave of unit range about its mean, and how fast that changes with its age.
struct Profile {
    real height;
    real rate;
};

// `front` is the share of a turn that its face takes. `peaked` goes from a sine to narrow crests.
Profile profile_at(real age, real front, real peaked) {
    const float mean_loss = 0.1875f; // of a hump, when it is cubed
    real up_face = (age + front - 1.0f) / front;
    real on_face = min(max(1e4f * up_face, 0.0f), 1.0f);
    Planar angle = turned(0.5f * (min(age / (1.0f - front), 1.0f) + max(up_face, 0.0f)));
    real hump = 0.5f + 0.5f * angle.x;
    return Profile(hump + peaked * (hump * hump * hump - hump + mean_loss) - 0.5f,
                   (-0.5f * 3.1415927f) * angle.z * (1.0f + peaked * (3.0f * hump * hump - 1.0f)) *
                       (on_face / front + (1.0f - on_face) / (1.0f - front)));
}

// How far swash has raised the water at the shore, in run-ups. It is thrown up quickly, and drains slowly.
Profile swash_at(real age) {
    const float rundown = 0.55f; // Stockdon's, on a gentle beach
    const float draining = (1.0f - sheet_share) / rundown;
    real flight = age * (2.0f - age);
    real reached = (4.0f + 4.0f * rundown) * flight * (1.0f - flight) - rundown;
    real rate = (8.0f + 8.0f * rundown) * (1.0f - 2.0f * flight) * (1.0f - age);
    real below = min(reached, 0.0f);
    return Profile(sheet_share * reached - draining * below * below,
                   rate * (sheet_share - 2.0f * draining * below));
}

// No face is narrower than `blur_m`.
Surf surf_of(SeaState sea, Train at, real blur_m) {
    const float breaking_depths = 0.8f; // McCowan's limit
    const float bore_depths = 0.55f;
    const float spilling_face = 2.1f; // its width, in ranges
    const float plunging_face = 1.1f;
    const float spilling_below = 0.35f; // Iribarren's numbers
    const float plunging_above = 0.7f;
    const float narrowest_face_m = 1.0f;
    const float fastest_swash_mps = 3.0f;
    float length_m = table.waves[surf_crests].length_m;
    real depth_m = max(sea.place.depth_m, 0.0f);
    real slope = beach_slope(sea.place);
    Shoaling shoaling = shoaling_at(depth_m, length_m);
    real sets = turned(at.sets.turns).z;
    real wanted_m = sea.surf_m * shoaling.growth * range_in_set(sets);
    real load = wanted_m / max(depth_m, 0.01f);
    real broken = smooth_ramp(breaking_depths, 2.0f * breaking_depths, load);
    real range_m = min(wanted_m, depth_m * (breaking_depths + (bore_depths - breaking_depths) * broken));

    real swell_root = sqrt(sea.surf_m * length_m);
    real plunging = smooth_ramp(spilling_below, plunging_above, slope * length_m / max(swell_root, 0.01f));
    real face_m = max(range_m * (spilling_face + (plunging_face - spilling_face) * plunging),
                      max(blur_m, narrowest_face_m));
    real rounded = 1.0f - smooth_ramp(0.25f * breaking_depths, breaking_depths, load);
    real front = min(face_m / (length_m * shoaling.slowing), 0.5f);
    front = front + (0.5f - front) * rounded * rounded;
    real age = 0.0f - at.crests.turns - 0.5f;
    age = 0.5f + age - nearest_whole(age);
    Profile wave = profile_at(age, front,
                              smooth_ramp(0.05f * breaking_depths, 0.6f * breaking_depths, load) *
                                  (1.0f - 0.4f * broken));

    real runup_m = highest_runup(sea) * runup_in_set(sets);
    real swash_m = runup_m * (1.0f - smooth_ramp(0.0f, 1.0f, depth_m / max(runup_m, 0.001f)));
    real sand_share = (1.0f - sheet_share) * min(1e3f * runup_m, 1.0f);
    real sand_m = depth_m - sea.place.depth_m;
    Profile swash = swash_at(age);

    Planar way = at.crests.gradient;
    real per_turns = 1.0f / max(sqrt(way.x * way.x + way.z * way.z), 1e-6f);
    real rate = range_m * wave.rate + swash_m * swash.rate;
    real tilt = sand_share * slope * min(1e3f * sand_m, 1.0f) * per_turns - rate;
    real onward = range_m * wave.height * (6.2831853f * at.crests.hertz) / shoaling.slowing +
                  min(max(swash_m * swash.rate * at.crests.hertz / (sheet_share * slope), -fastest_swash_mps),
                      fastest_swash_mps) *
                      (swash_m / max(runup_m, 0.001f));
    return Surf(range_m * wave.height + swash_m * swash.height + sand_share * sand_m,
                Planar(tilt * way.x, tilt * way.z), rate * at.crests.hertz,
                Planar(onward * per_turns * way.x, onward * per_turns * way.z), age,
                smooth_ramp(0.85f * breaking_depths, 1.1f * breaking_depths, load), range_m, runup_m);
}

// Adds the other swell, which stays a sine.
Surf add_crossing(Surf surf, SeaState sea, Train at) {
    const float two_pi = 6.2831853f;
    real height_m = 0.5f * sea.crossing_m * range_in_set(turned(at.sets.turns).z);
    Planar angle = turned(at.crests.turns);
    real falling = two_pi * height_m * angle.z;
    real onward = two_pi * height_m * angle.x * at.crests.hertz;
    surf.height_m = surf.height_m + height_m * angle.x;
    surf.slope =
        Planar(surf.slope.x - falling * at.crests.gradient.x, surf.slope.z - falling * at.crests.gradient.z);
    surf.rise_mps = surf.rise_mps + falling * at.crests.hertz;
    surf.velocity = Planar(surf.velocity.x + onward * table.waves[crossing_crests].heading_x,
                           surf.velocity.z + onward * table.waves[crossing_crests].heading_z);
    return surf;
}

Surf surf_at(SeaState sea, real x, real z, real blur_m) {
    Surf surf = no_surf();
    if (any_above_zero(sea.surf_m)) {
        surf = surf_of(sea, train_at(surf_crests, 1.0f, sea.place, x, z), blur_m);
    }
    if (any_above_zero(sea.crossing_m)) {
        surf = add_crossing(surf, sea, train_at(crossing_crests, 0.0f, sea.place, x, z));
    }
    return surf;
}

// Sharpens a gale's crests, as second-order waves do, and adds the surf. It keeps the surface above the bed:
// where a trough would reach it, a film remains.
WaveSum meet_the_bed(WaveSum sum, Surf surf, SeaState sea) {
    const float deepest_trough = 0.97f; // of the depth
    const float draining_m = 0.15f;     // only shallow water drains so far
    const float drawn_share = 0.6f;
    const float holding_share = 0.1f;  // of the highest, over which slopes ease off
    const float peaking_depths = 4.0f; // in heights, from which it begins
    const float least_height_m = 1.0f;
    real depth_m = max(sea.place.depth_m, 0.0f);
    real per_height = 1.0f / max(sea.height_m, least_height_m);
    real peaking =
        table.peaking * per_height * smooth_ramp(peaking_depths, 2.0f * peaking_depths, depth_m * per_height);
    real steepening = 1.0f + 2.0f * peaking * sum.y;
    real height_m =
        sum.y + peaking * (sum.y * sum.y - (1.0f / 16.0f) * sea.height_m * sea.height_m) + surf.height_m;
    real lowest_m = max(max(-deepest_trough * depth_m, -draining_m - drawn_share * depth_m), -table.bound_m);
    real highest_m = min(depth_m + 2.0f * max(surf.height_m, 0.0f), table.bound_m);
    real unheld = smooth_ramp(0.0f, holding_share,
                              min(height_m - lowest_m, highest_m - height_m) / max(highest_m, 0.001f));
    sum.y = min(max(height_m, lowest_m), highest_m);
    sum.y_x = unheld * (steepening * sum.y_x + surf.slope.x);
    sum.y_z = unheld * (steepening * sum.y_z + surf.slope.z);
    sum.y_t = unheld * (steepening * sum.y_t + surf.rise_mps);
    sum.x_t = sum.x_t + unheld * surf.velocity.x;
    sum.z_t = sum.z_t + unheld * surf.velocity.z;
    return sum;
}
