#include "syntax/dialects.h"

#include <string.h>

static const DirectiveForm csrd[] = {
    {"parallel,serial,looplabel", ARGUMENTS_OPTIONAL},
    {"private", ARGUMENTS_OBJECTS},
    {"lastvalue,firstvalue,reduction", ARGUMENTS_VARIABLES},
    {"assert", ARGUMENTS_RELATIONS},
    {"inrange,allinrange", ARGUMENTS_RANGES},
    {0},
};

static const DirectiveForm cmf[] = {
    {"layout", ARGUMENTS_LAYOUT},
    {"align", ARGUMENTS_ALIGN},
    {"common", ARGUMENTS_COMMON},
    {0},
};

static const DirectiveForm openmp[] = {
    {"parallel,parallel do,parallel do simd,parallel loop,parallel sections,parallel workshare,"
     "parallel master,parallel master taskloop,parallel master taskloop simd,parallel masked,"
     "parallel masked taskloop,parallel masked taskloop simd,do,do simd,simd,loop,sections,section,"
     "single,workshare,scope,scan,master,master taskloop,master taskloop simd,masked,"
     "masked taskloop,masked taskloop simd,critical,barrier,atomic,flush,ordered,depobj,cancel,"
     "cancellation point,task,taskloop,taskloop simd,taskgroup,taskwait,taskyield,threadprivate,"
     "nothing,error,requires,allocate,tile,unroll,declare simd,declare target",
     ARGUMENTS_CLAUSES},
    {"target,target data,target enter data,target exit data,target update,target simd,"
     "target parallel,target parallel do,target parallel do simd,target parallel loop,target teams,"
     "target teams loop,target teams distribute,target teams distribute simd,"
     "target teams distribute parallel do,target teams distribute parallel do simd,teams,"
     "teams loop,teams distribute,teams distribute simd,teams distribute parallel do,"
     "teams distribute parallel do simd,distribute,distribute simd,distribute parallel do,"
     "distribute parallel do simd",
     ARGUMENTS_CLAUSES},
    {"declare reduction,declare variant,declare mapper,metadirective,begin metadirective,assume,"
     "assumes,dispatch,interop,allocators",
     ARGUMENTS_IGNORED},
    {0},
};

static const DirectiveForm openacc[] = {
    {"parallel,parallel loop,kernels,kernels loop,serial,serial loop,loop,data,enter data,"
     "exit data,host_data,atomic,cache,declare,update,wait,routine,init,shutdown,set",
     ARGUMENTS_CLAUSES},
    {0},
};

static const DirectiveForm kap[] = {
    {"concurrentize,no concurrentize,minconcurrent,roundoff,assert do,assert do prefer,"
     "assert concurrent call,assert no recurrence,assert permutation,assert argument aliasing,"
     "assert no argument aliasing,assert bounds violations,assert no bounds violations,"
     "assert equivalence hazard,assert no equivalence hazard,assert last value needed,"
     "assert no last value needed",
     ARGUMENTS_CLAUSES},
    {"assert relation", ARGUMENTS_RELATIONS},
    {0},
};

static const DirectiveForm sgi[] = {{"doacross", ARGUMENTS_CLAUSES}, {0}};
static const DirectiveForm cray[] = {{"do all", ARGUMENTS_CLAUSES}, {0}};

static const DirectiveForm sun[] = {
    {"doall,doserial", ARGUMENTS_CLAUSES},
    {"doserial*", ARGUMENTS_IGNORED},
    {"taskcommon", ARGUMENTS_OBJECTS},
    {0},
};

static const DirectiveForm hpf[] = {
    {"independent", ARGUMENTS_CLAUSES},
    {"processors,template,distribute,redistribute,align,realign,dynamic,inherit,sequence",
     ARGUMENTS_IGNORED},
    {0},
};

static const DirectiveForm alliant[] = {
    {"nodepchk,depchk,concur,noconcur,cncall,nocncall,assoc,noassoc,nosync,sync,vector,novector",
     ARGUMENTS_CLAUSES},
    {0},
};

static const DirectiveForm vector[] = {{"ivdep,no_recurrence", ARGUMENTS_CLAUSES}, {0}};

static const DirectiveForm gcc[] = {
    {"ivdep,vector,novector,unroll", ARGUMENTS_OPTIONAL},
    {"attributes,builtin", ARGUMENTS_IGNORED},
    {0},
};

static const DialectSyntax dialects[] = {
    [DIALECT_CSRD] = {"csrd$", "CSRD$", csrd, false},
    [DIALECT_CMF] = {"cmf$", "CMF$", cmf, false},
    [DIALECT_OPENMP] = {"$omp", "!$OMP", openmp, true},
    [DIALECT_OPENACC] = {"$acc", "!$ACC", openacc, true},
    [DIALECT_KAP] = {"*$*", "C*$*", kap, false},
    [DIALECT_SGI] = {"$", "C$", sgi, false},
    [DIALECT_CRAY] = {"mic$", "CMIC$", cray, false},
    [DIALECT_SUN] = {"$par", "C$PAR", sun, false},
    [DIALECT_HPF] = {"hpf$", "!HPF$", hpf, false},
    [DIALECT_ALLIANT] = {"vd$", "CVD$", alliant, false},
    [DIALECT_VECTOR] = {"dir$", "CDIR$", vector, false},
    [DIALECT_GCC] = {"gcc$", "!GCC$", gcc, false},
    [DIALECT_OL2] = {"ol2$", "COL2$", NULL, false},
};

const DialectSyntax *dialect_syntax(Dialect dialect)
{
    return &dialects[dialect];
}

const char *dialect_name(Dialect dialect)
{
    return dialects[dialect].written;
}

Dialect dialect_of_sentinel(const char *sentinel)
{
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++)
        if (strcmp(dialects[i].sentinel, sentinel) == 0)
            return (Dialect)i;
    g_assert_not_reached();
}
