/* An explanation for programs to read. */
#include "report/json.h"
#include "report/profile.h"

#include <math.h>

static json_t *string_array(const StringList *strings)
{
    json_t *array = json_array();

    VEC_EACH (string, *strings)
        json_array_append_new(array, report_json_string(*string));
    return array;
}

static json_t *optional_place(Position position)
{
    return position.line ? report_json_place(position) : json_null();
}

static json_t *suggestion_object(const Suggestion *suggestion)
{
    if (!suggestion->directives.count)
        return json_null();
    return json_pack("{so so si}", "questions", string_array(&suggestion->questions), "directives",
                     string_array(&suggestion->directives), "after_line",
                     suggestion->line - suggestion->goes_before);
}

static json_t *loop_object(const Explanation *explanation, const LoopPlan *loop)
{
    json_t *object = report_json_place(explanation_place(explanation, stmt_position(loop->loop)));

    json_object_set_new(object, "unit", report_json_string(loop->unit->name));
    json_object_set_new(object, "status", json_string(explanation_status_name(loop->status)));
    json_object_set_new(object, "reason", report_json_string(loop->reason));
    json_object_set_new(object, "variable", report_json_string(loop->variable));
    json_object_set_new(object, "source",
                        optional_place(explanation_place(explanation, loop->source)));
    json_object_set_new(object, "sink", optional_place(explanation_place(explanation, loop->sink)));
    json_object_set_new(object, "remedy", report_json_string(loop->remedy));
    json_object_set_new(object, "suggestion", suggestion_object(&loop->suggestion));
    json_object_set_new(object, "hindrance", report_json_string(loop->suggestion.hindrance));
    json_object_set_new(object, "transformations", string_array(&loop->transformations));
    if (loop->schedule.count)
        json_object_set_new(object, "schedule", string_array(&loop->schedule));
    return object;
}

static json_t *measure(double value)
{
    return json_real(round(value * 1000) / 1000);
}

static json_t *timed_loop_object(const Explanation *explanation, const LoopTime *time)
{
    const Profile *profile = explanation->profile;
    json_t *object = loop_object(explanation, time->loop);
    double gain = profile_gain(profile, time);

    json_object_update_new(
        object,
        json_pack("{so so so so so so}", "seconds", measure(time->seconds), "percent",
                  measure(profile_percent(profile, time->seconds)), "own_seconds",
                  measure(time->own), "serial_seconds", measure(time->alone), "plain_seconds",
                  measure(time->plain_seconds), "speed_up", gain ? measure(gain) : json_null()));
    return object;
}

static json_t *profile_object(const Profile *profile)
{
    json_t *libraries = json_array();

    VEC_EACH (library, profile->libraries)
        json_array_append_new(libraries,
                              json_pack("{so so}", "name", report_json_string(library->name),
                                        "seconds", measure(library->seconds)));
    return json_pack("{si si so so so so s{so so}}", "threads", profile->threads, "samples",
                     profile->samples, "seconds", measure(profile->seconds), "plain_seconds",
                     measure(profile->plain_seconds), "serial_seconds", measure(profile->alone),
                     "libraries", libraries, "speed_up_left", "by_directives",
                     measure(profile_speed_up(profile, profile->suggested)), "at_most",
                     measure(profile_speed_up(profile, profile->alone_loops)));
}

GString *explanation_as_json(const Explanation *explanation)
{
    const Profile *profile = explanation->profile;
    json_t *report = profile ? profile_object(profile) : json_object();
    json_t *loops = json_array(), *skipped = json_array();

    for (int i = 0; i < (profile ? profile->ranking.count : explanation->loops.count); i++)
        json_array_append_new(loops, profile
                                         ? timed_loop_object(explanation, profile->ranking.items[i])
                                         : loop_object(explanation, &explanation->loops.items[i]));
    VEC_EACH (each, explanation->skipped) {
        json_t *object = report_json_place(explanation_place(explanation, each->position));
        json_object_set_new(object, "reason", report_json_string(each->reason));
        json_array_append_new(skipped, object);
    }
    json_object_set_new(report, "loops", loops);
    json_object_set_new(report, "skipped", skipped);
    return report_json_text(report);
}
