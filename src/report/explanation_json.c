/* An explanation for programs to read. */
#include "report/explanation.h"
#include "report/json.h"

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

static json_t *loop_object(const LoopPlan *loop)
{
    json_t *object = report_json_place(stmt_position(loop->loop));

    json_object_set_new(object, "unit", report_json_string(loop->unit->name));
    json_object_set_new(object, "status", json_string(explanation_status_name(loop->status)));
    json_object_set_new(object, "reason", report_json_string(loop->reason));
    json_object_set_new(object, "variable", report_json_string(loop->variable));
    json_object_set_new(object, "source", optional_place(loop->source));
    json_object_set_new(object, "sink", optional_place(loop->sink));
    json_object_set_new(object, "remedy", report_json_string(loop->remedy));
    json_object_set_new(object, "transformations", string_array(&loop->transformations));
    if (loop->schedule.count)
        json_object_set_new(object, "schedule", string_array(&loop->schedule));
    return object;
}

GString *explanation_as_json(const Explanation *explanation)
{
    json_t *loops = json_array(), *skipped = json_array();

    VEC_EACH (loop, explanation->loops)
        json_array_append_new(loops, loop_object(loop));
    VEC_EACH (each, explanation->skipped) {
        json_t *object = report_json_place(each->position);
        json_object_set_new(object, "reason", report_json_string(each->reason));
        json_array_append_new(skipped, object);
    }
    return report_json_text(json_pack("{so so}", "loops", loops, "skipped", skipped));
}
