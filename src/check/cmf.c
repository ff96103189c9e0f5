/* The rules of CM Fortran's directives, which program/layout.h applies. */
#include "check/check.h"
#include "program/layout.h"

static const Rule rules[] = {
    {"cmf-syntax", "A line that begins like a CMF$ directive is none"},
    {"cmf-comment", "A CMF$ directive holds a comment"},
    {"cmf-placement", "A CMF$ directive follows an executable statement"},
    {"cmf-not-an-array", "A CMF$ directive names what is not an array of the unit"},
    {"cmf-rank", "The axes, indices or subscripts do not match the rank"},
    {"cmf-layout-twice", "An array has two LAYOUTs"},
    {"cmf-layout-axis", "An axis has no valid form"},
    {"cmf-layout-weight", "A weight is not a positive constant"},
    {"cmf-layout-assumed", "An array that cannot assume a layout does"},
    {"cmf-layout-mixed", "Detailed axes are mixed with others"},
    {"cmf-layout-value", "BLOCK, PROCS or PDESC has a value that it cannot take"},
    {"cmf-layout-procs", "PROCS is not a power of two"},
    {"cmf-layout-pdesc", "A processor mask has gaps, or shares bits with another"},
    {"cmf-layout-block", "The blocks do not hold the whole dimension"},
    {"cmf-layout-padding", "A subgrid is not a multiple of the vector length"},
    {"cmf-layout-after-align", "A target's LAYOUT follows the ALIGN"},
    {"cmf-align-with-layout", "An aligned array has a LAYOUT"},
    {"cmf-align-twice", "An array is aligned with two targets"},
    {"cmf-align-index", "An index of an ALIGN is repeated, unused or out of order"},
    {"cmf-align-subscript", "A subscript of an ALIGN has no valid form"},
    {"cmf-align-range", "An aligned array does not lie within its target"},
    {"cmf-align-circular", "A chain of targets does not end"},
    {"cmf-align-lifetime", "An aligned array outlives its target"},
    {"cmf-common-unknown", "A CMF$ COMMON names a block that the unit lacks"},
    {"cmf-common-home", "A COMMON block has two homes"},
    {"cmf-common-initialized", "DATA sets a CM array whose block is not INITIALIZED"},
    {"cmf-common-layout", "An array in COMMON has two layouts"},
    {"cmf-argument-layout", "An actual argument lacks the layout of its dummy"},
    {"cmf-interface-layout", "An interface body lacks the layouts of the definition"},
    {"cmf-front-end-operation", "An array on the front end is in an array assignment"},
    {0},
};

static void check_layouts(Checker *checker)
{
    LayoutFindings faults = layout_findings(checker->analysis->program);

    VEC_EACH (fault, faults) {
        Finding *finding = check_report(checker, fault->rule, fault->severity, fault->position,
                                        "%s", fault->message);
        if (fault->other.line)
            check_note(checker, finding, fault->other, "%s", fault->other_message);
    }
}

const RuleFamily cmf_rules = {rules, check_layouts, NULL};
