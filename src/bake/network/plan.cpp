// The steps from a scene's lines to courses, in order.
#include "bake/bodies/river.hpp"
#include "core/try.hpp"

namespace tarn {

Result<std::vector<Course>> plan_rivers(const BakeGround& ground, const Scene& scene, const Shapes& still,
                                        const Tasks& tasks) {
    const StillWaters waters{still, ShapeIndex(ground, still)};
    std::vector<Course> courses(scene.rivers.size());
    tasks.run(courses.size(), [&](std::size_t river) {
        courses[river] = lay_course(ground, scene.rivers[river]);
        survey_course(ground, waters, courses[river]);
    });
    repair_lines(ground, waters, courses, tasks);
    size_channels(ground, waters, courses, tasks);
    const CourseIndex index(courses);
    TARN_TRY(place_falls(ground, index, scene.falls, courses));
    TARN_TRY(meet_stated_levels(ground, waters, scene.lakes, index, courses));
    share_discharge(ground, waters, index, courses);
    TARN_TRY(settle_levels(ground, waters, scene.lakes, index, courses, tasks));
    tasks.run(courses.size(), [&](std::size_t river) {
        finish_course(ground, scene.dressing.built_in_rules, courses[river]);
    });
    return courses;
}

} // namespace tarn
