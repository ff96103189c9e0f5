#include "scratch_files.h"
#include "tree_text.h"

#include <string.h>

typedef struct Example {
    const char *text, *tree;
} Example;

static const Tree *parsed(Fixture *f, SourceForm form, const char *text)
{
    f->options.form = form;
    f->options.free_line_length = f->options.fixed_line_length = UNLIMITED;
    const SourceFile *source =
        source_from_text(f->arena, "a.f", text, strlen(text), NULL, &f->options, &f->diagnostics);
    return tree_parse(f->arena, source, &f->diagnostics);
}

static const char *shown(Fixture *f, SourceForm form, const char *text)
{
    const Tree *tree = parsed(f, form, arena_printf(f->arena, "%s\n      end\n", text));
    g_autoptr(GString) out = g_string_new(NULL);

    VEC_EACH (unit, tree->units)
        show_unit(out, *unit);
    return arena_strdup(f->arena, out->str);
}

/* Moves each line to column 7, and its label to column 1. */
static const char *in_columns(Fixture *f, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const char *all = "";

    for (char **line = lines; *line; line++) {
        int digits = (int)strspn(*line, "0123456789");
        all = arena_printf(f->arena, "%s%-6.*s%s\n", all, digits, *line, *line + digits);
    }
    return all;
}

#define ASSERT_EXAMPLES(examples, form, convert)        \
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) \
    g_assert_cmpstr(shown(f, form, convert(f, (examples)[i].text)), ==, (examples)[i].tree)
#define AS_WRITTEN(f, text) (text)
#define ASSERT_IN_BOTH_FORMS(examples)                \
    ASSERT_EXAMPLES(examples, FORM_FREE, AS_WRITTEN); \
    ASSERT_EXAMPLES(examples, FORM_FIXED, in_columns)

FIXTURE_TEST(expressions)
{
    static const Example examples[] = {
        {"x=-a**b**c*d+e", "assign x +<-<*<**<a,**<b,c>>,d>>,e>"},
        {"x=a/-b*c**-d*e", "assign x *<*</<a,-<b>>,**<c,-<d>>>,e>"},
        {"x=a- -b*c-d", "assign x -<-<a,-<*<b,c>>>,d>"},
        {"x=.not.a//b<c.and.d.or.e.xor.f", "assign x neqv<or<and<not<<<//<a,b>,c>>,d>,e>,f>"},
        {"x=.u.a**2 .v.b+c", "assign x v<**<u<a>,2>,+<b,c>>"},
        {"x=1.eq.2.e1.or.3.D0.gt..5_k", "assign x or<==<1,2.e1>,><3.d0,k_.5>>"},
        {"x=f(1_8,99999999999999999999,.TRUE._4,(1,-2.))",
         "assign x f(8_1,99999999999999999999,4_?1,complex(1,-<2.>))"},
        {"x=f('It''s'(1:2),k_\"a\",2Ha;,Z'fF','17'o)",
         "assign x f('It's'(range(1,2,)),k_'a',h'a;',z'ff',o'17')"},
        {"a(::2,1::3,:,i:j:k)%b[1]%c=(d)",
         "assign a(range(,,2),range(1,,3),range(,,),range(i,j,k))%b@(1)%c (d)"},
        {"x=(/a/b,(i,i=1,n)/)//[character(2)::]",
         "assign x //<array(/<a,b>,i=(1,n,)do(i)),character.len=2::array()>"},
        {"x=%loc(y)+a%loc", "assign x +<loc(y),a%loc>"},
        {"x=[1:n,2[0]]", "assign x array(range(1,n,),2@(0))"},
    };

    ASSERT_IN_BOTH_FORMS(examples);
    g_assert_cmpstr(shown(f, FORM_FREE, "x='a\\n'"), ==, "assign x 'a\\n'");
    f->options.backslash = true;
    g_assert_cmpstr(shown(f, FORM_FREE, "x='a\\n\\\\\\x41\\q'"), ==, "assign x 'a\n\\A\\q'");
}

FIXTURE_TEST(keywords_are_not_reserved)
{
    static const Example examples[] = {
        {"if(1)=2", "assign if(1) 2"},
        {"end=1", "assign end 1"},
        {"if(if) then=else", "if if {assign then else}"},
        {"do while=1,2\nend do", "do while=(1,2,) {end}"},
        {"do 10 e1=1,5\n10 continue", "do e1=(1,5,) {10:continue}"},
        {"real*8 d1", "declare real*8:: d1"},
        {"10 format(i)=1", "10:assign format(i) 1"},
        {"real functional(10)", "declare real:: functional[10]"},
        {"x=operator(i)+read(formatted)", "assign x +<operator(i),read(formatted)>"},
        {"type is(k)\nend type", "type is[k]"},
        {"read: do\nexit read\nend do read", "while read {exit read; end}"},
    };
    static const Example fixed[] = {
        {"DO 10 K=1.5", "assign do10k 1.5"},
        {"D O 1 0 I = 1 0 , N\n10 CONT INUE", "do i=(10,n,) {10:continue}"},
        {"DOUBLEPRECISION=1", "assign doubleprecision 1"},
        {"DO UBLEPRECISION=1,2\nENDDO", "do ubleprecision=(1,2,) {end}"},
        {"X=1\nREAL FUNCTIONA(N)", "assign x 1; declare real:: functiona[n]"},
        {"REALFUNCTIONA(N)", "(heading a real::[n])"},
        {"PARAMETERA=1,B=2", "declare<parameter> a=1 b=2"},
    };

    ASSERT_IN_BOTH_FORMS(examples);
    ASSERT_EXAMPLES(fixed, FORM_FIXED, in_columns);
}

FIXTURE_TEST(actions)
{
    static const Example examples[] = {
        {"1 call s(*1,&1,%val(x),k=2)", "1:call s(#1,#1,%val:x,k:2) 1 1"},
        {"call a%b", "call a%b()"},
        {"p(1:)=>q", "point p(range(1,,)) q"},
        {"1 go to (1,1) i+1", "1:computed +<i,1> 1 1"},
        {"1 assign 1 to i\ngo to i,(1)", "1:label i 1; assigned i 1"},
        {"1 if(a) if(x) 1,1,1", "1:if a {arithmetic x 1 1 1}"},
        {"1 read(5,2,end=1) (a(i),i=1,n)\n2 format(1x,3h)))/)",
         "1:read<unit:5,fmt:#2,end:#1>[i=(1,n,)do(a(i))] 1; 2:format"},
        {"print *,-x\nread '(a)'", "write<unit:*,fmt:*>[-<x>]; read<unit:*,fmt:'(a)'>"},
        {"rewind (n)+1\nend file(n)", "rewind<unit:+<(n),1>>; endfile<unit:n>"},
        {"write(*,*) [real::1]", "write<unit:*,fmt:*>[real::array(1)]"},
        {"open(1,readonly)", "open<unit:1,readonly:?1>"},
        {"allocate(real(8)::a(0:n),stat=k)",
         "allocate<stat:k>[a(range(0,n,))] declare real.kind=8::"},
        {"error stop 1\npause\nsync all\nreturn 2", "error stop 1; pause; sync; return 2"},
        {"if(a) where(m) b=0", "if a {where m {assign b 0}}"},
        {"forall(i=1:n:2,m) a(i)=0", "forall m[i=(1,n,2)] {assign a(i) 0}"},
    };

    ASSERT_IN_BOTH_FORMS(examples);
}

FIXTURE_TEST(constructs)
{
    static const Example examples[] = {
        {"if(a)then\nx=1\nelse if(b)then\nx=2\nelse\nx=3\n9 end if",
         "if a {assign x 1} else {if b {assign x 2} else {assign x 3}}; 9:end"},
        {"do 1 i=1,2\ndo 1, j=1,2\n1 if(a) x=1\ny=1",
         "do i=(1,2,) {do j=(1,2,) {1:if a {assign x 1}}}; assign y 1"},
        {"do concurrent(integer::i=1:n) local(t)\nend do",
         "concurrent<local(t)>[i=(1,n,)] declare integer:: {end}"},
        {"do while(a)\ncycle\nend do", "while a {cycle; end}"},
        {"where(a)\nelse where(b)\nelse where\nx=1\nend where",
         "where a else {where b else {assign x 1}}; end"},
        {"select case(i)\ncase(1,3:)\nx=1\ncase default\nend select",
         "select i {case[1,range(3,,)] {assign x 1}; default}; end"},
        {"select type(p)\ntype is(real(8))\nclass is(t)\nend select",
         "select[p:p] {type is declare real.kind=8::; class is declare type.t::}; end"},
        {"associate(a=>b+1)\nblock\nreal x\nend block\nend associate",
         "associate[a:+<b,1>] {block {declare real:: x}; end}; end"},
    };

    ASSERT_IN_BOTH_FORMS(examples);
}

FIXTURE_TEST(links_between_statements)
{
    const Tree *tree = parsed(f, FORM_FREE,
                              "a: do 5 i=1,2\ndo 5 j=1,2\nif(x)then\nelse if(y)then\nif(z) exit a\n"
                              "end if\n5 continue\ncontains\n7 end\n");
    const Unit *unit = tree->units.items[0];
    Stmt *const *s = unit->statements.items;
    static const int last[] = {7, 7, 5, 5, 5, 5, 6, 7, 8}, parent[] = {0, 0, 1, 2, 3, 4, 1, 1};

    g_assert_cmpint(unit->statements.count, ==, G_N_ELEMENTS(last));
    for (int i = 0; i < unit->statements.count; i++)
        g_assert_cmpint(s[i]->last_index, ==, last[i]);
    for (size_t i = 1; i < G_N_ELEMENTS(parent); i++)
        g_assert_true(s[i]->parent == s[parent[i]]);
    g_assert_true(s[0]->end == s[7] && s[1]->end == s[7] && s[2]->end == s[6] && s[3]->end == s[6]);
    g_assert_true(!s[4]->end && s[4]->source == s[5]->source && s[5]->construct == s[0]);
    g_assert_true(unit_find_label(unit, 5) == s[7] && unit_find_label(unit, 7) == s[8]);
    g_assert_null(unit_find_label(unit, 6));
    g_assert_true(stmt_contains(s[2], s[5]) && !stmt_contains(s[2], s[6]));
}

FIXTURE_TEST(declarations)
{
    static const Example examples[] = {
        {"real(kind=8),dimension(0:n,*),intent(in out)::a,b(..)",
         "declare real.kind=8::<dimension(range(0,n,),*),intent(inout)> a b[..]"},
        {"character*(*),a*2,b(2)/2*'x'/", "declare character.len=*:: a*2 b[2]/*<2,'x'>/"},
        {"character(:,4),pointer::p=>null()",
         "declare character.kind=4.len=range(,,)::<pointer> p=>null()"},
        {"type(t(4)) a[*]\ntype(integer) b\nclass(*) c",
         "declare type.t[4]:: a{*}; declare integer:: b; declare class:: c"},
        {"procedure(real) f\nprocedure(g),pointer::p",
         "declare real::<external> f; declare procedure.g::<pointer> p"},
        {"implicit real(8)(a-h,z),integer(i),character*2(c)",
         "implicit |real.kind=8::[range(a,h,),z] |integer::[i] |character.len=2::[c]"},
        {"implicit none(type)", "implicit<type>"},
        {"common a(2),b/c/d,//e", "common | a[2] b |c d | e"},
        {"save /c/,x\nsave", "declare<save> /c x; declare<save>"},
        {"equivalence(a(1),b),(c,d)", "equivalence |[a(1),b] |[c,d]"},
        {"data a,b/2*-1./(c(i),i=1,4/2)/n*2Hab/",
         "data |[a,b]/*<2,-<1.>>/ |[i=(1,/<4,2>,)do(c(i))]/*<n,h'ab'>/"},
        {"pointer(p,x(n)),(q,y)\nnamelist/g/a", "cray |p x[n] |q y; namelist |g a"},
        {"use,intrinsic::m,only:a=>b,operator(.eq.),operator(/)",
         "use m<intrinsic,only> a=>b operator(==) operator(/)"},
        {"enum,bind(c)\nenumerator::a=1\nenumerator b\nend enum", "enum<bind(c)> a=1 b"},
        {"type,extends(p)::t\nprivate\nreal::x=1\ncontains\nprocedure(i),deferred::f\n"
         "generic::assignment(=)=>f\nend type t",
         "type t<extends(p)> {declare<private>} {declare real:: x=1} "
         "{binding i<procedure,deferred> f} {binding assignment(=)<generic> f}"},
        {"structure/s/\nunion\nmap\nbyte %fill(2),b/1/\nend map\nend union\nend structure\n"
         "record/s/r(2)\nif(r(1).b.eq.r(2).b) r(1).b=1",
         "type s<structure> {union {type {declare byte:: %fill[2] b/1/}}}; declare type.s:: r[2]; "
         "if ==<r(1)%b,r(2)%b> {assign r(1)%b 1}"},
    };

    ASSERT_IN_BOTH_FORMS(examples);
}

FIXTURE_TEST(units)
{
    static const Example examples[] = {
        {"pure real*8 recursive function f(x) result(y) bind(c)",
         "(heading f real*8::<pure,recursive,result(y),bind(c)>[x])"},
        {"subroutine s(a,*)\nentry e(a)", "(heading s[a,*]: entry e[a] heading e[a])"},
        {"module subroutines\ninterface g\nmodule procedure a\nmodule subroutine b\nend\n"
         "end interface\ncontains\nsubroutine a\nend subroutine a",
         "(heading subroutines: interface g a(heading b<module>)(heading a))"},
        {"submodule(m:p)s\ncontains\nmodule procedure b\nend procedure",
         "(heading s[m,p](heading b))"},
        {"block data\nend block data\nprogram p", "(heading)(heading p)"},
    };

    ASSERT_IN_BOTH_FORMS(examples);
}

FIXTURE_TEST(errors)
{
    static const Example examples[] = {
        {"x = y z", "(main 1:7 syntax error: unexpected 'z')"},
        {"x = (1 + &\n  2", "(main 2:4 syntax error: a closing parenthesis is missing)"},
        {"x = 1) + (2", "(main 1:6 syntax error: this closes no open parenthesis)"},
        {"x = ?", "(main 1:5 syntax error: this character cannot stand in a statement)"},
        {"Dear reader", "(main 1:1 syntax error: this is not a Fortran statement)"},
        {"do i=1,2\nend if", "(main 2:1 the DO on line 1 is not closed)"},
        {"do 1 i=1,2\nif(a)then\n1 continue", "(main 3:3 the IF on line 2 is not closed)"},
        {"if(a)then\nelse\nelse\nend if", "(main 3:1 no branch can follow ELSE)"},
        {"go to 1", "(main 1:1 no statement has label 1)"},
        {"1 x=1\n1 x=2", "(main 2:3 label 1 is defined twice)"},
        {"exit", "(main 1:1 this statement is outside any loop)"},
        {"type t\nx=1", "(main 2:1 syntax error: this is not a Fortran statement)"},
        {"subroutine a(\nend\nsubroutine b",
         "(a 1:14 syntax error: a closing parenthesis is missing)(heading b)"},
        {"subroutine a\nsubroutine b",
         "(a 2:1 an END is missing before this statement)(heading b)"},
        {"module m\ncontains\nsubroutine a\nx=\nend\nsubroutine b\nend",
         "(heading m(a 4:3 syntax error: the statement ends too soon)(heading b))"},
        {"program p\ncontains\nsubroutine a\nx=\nend",
         "(p 4:3 syntax error: the statement ends too soon)"},
        {"module m\ncontains\nsubroutine a", "(m 4:7 the file ends before the END of this unit)"},
    };

    ASSERT_EXAMPLES(examples, FORM_FREE, AS_WRITTEN);
    g_assert_cmpint(f->diagnostics.errors, ==, G_N_ELEMENTS(examples));
}

FIXTURE_TEST(directives)
{
    static const Example examples[] = {
        {"CSRD$PARALLEL\nCSRD$ PARALLEL (J)", "CSRD$ parallel; CSRD$ parallel |parallel[j]"},
        {"CSRD$PRIVATE (/ C /, A(1:M:1),\nCSRD$& /D/)",
         "CSRD$ private |private[/c,a(range(1,m,1)),/d]"},
        {"CSRD$PRIVATE ( )\n!CSRD$LOOPLABEL 'x'",
         "CSRD$ private |private; CSRD$ looplabel |looplabel['x']"},
        {"CSRD$ASSERT (M**2).GT.N, (M/2<N)", "CSRD$ assert |assert[><(**<m,2>),n>,<</<m,2>,n>]"},
        {"CSRD$ALLINRANGE B(1)(-1, K)", "CSRD$ allinrange |allinrange[b(1)(-<1>,k)]"},
        {"CSRD$ASSERT M + 1", "CSRD$ assert (13: expected a relation, such as M .GE. N)"},
        {"CSRD$INRANGE M(1)", "CSRD$ inrange (14: expected a range, such as M(1, N))"},
        {"CSRD$REDUCTION /C/",
         "CSRD$ reduction (16: expected a variable, an array or an array element)"},
        {"CSRD$PRIVATE", "CSRD$ private (13: this directive needs a list)"},
        {"CSRD$PARALLELISM", "CSRD$  (6: CSRD$ has no such directive)"},
        {"CMF LAYOUT A(2:SEND,,:,:BLOCK=8:PROCS=2)",
         "CMF$ layout |a[2array(send),array(),array(),array(block:8,procs:2)]"},
        {"CMF$ ALIGN V(I) WITH A(I+1,+2)", "CMF$ align |align[v(i)] |with[a(+<i,1>,+<2>)]"},
        {"CMF$ COMMON FEONLY //", "CMF$ common |common feonly[/]"},
        {"C$OMP PARALLELDO REDUCTION(.AND. : S),IF(N>1) LINEAR(I:2) NOWAIT",
         "!$OMP parallel do |reduction .and.[s] |if[><n,1>] |linear[range(i,2,)] |nowait"},
        {"!$OMP END CRITICAL (X)", "!$OMP end critical |end critical[x]"},
        {"C$DOACROSS LOCAL(I), CHUNK=4", "C$ doacross |local[i] |chunk[4]"},
        {"CMIC$ DOALL SHARED(A)\nCMIC$* GUIDED", "CMIC$ do all |shared[a] |guided"},
        {"C$PAR DOALL STOREBACK(X)", "C$PAR doall |storeback[x]"},
        {"!HPF$ INDEPENDENT, NEW(X)", "!HPF$ independent |new[x]"},
        {"CVD$L NODEPCHK\nCDIR$ IVDEP\nC$DIR NO_RECURRENCE",
         "CVD$ nodepchk |scope l; CDIR$ ivdep; CDIR$ no_recurrence"},
        {"C*$* ASSERT DO PREFER (SERIAL)\nC*$*NOCONCURRENTIZE",
         "C*$* assert do prefer |assert do prefer[serial]; C*$* no concurrentize"},
    };

    ASSERT_EXAMPLES(examples, FORM_FIXED, AS_WRITTEN);
    const Tree *tree =
        parsed(f, FORM_FREE,
               "!dir$ ivdep\nsubroutine s\ntype t\n!dir$ ivdep\nend type\n"
               "select case(i)\n!dir$ ivdep\nend select\ncontains\n!dir$ ivdep\nend\n");
    g_assert_cmpint(tree->loose_directives.count, ==, 3);
    g_assert_true(
        directive_is(tree->units.items[0]->body->next->directive, DIALECT_VECTOR, "ivdep"));
    g_assert_cmpint(f->diagnostics.errors, ==, 0);
}

static const char *fault_of_nest(Fixture *f, const char *start, const char *opener,
                                 const char *middle, const char *closer, int count)
{
    const char *text = arena_printf(f->arena, "%s%s%s%s\nend\n", start, repeated(f, opener, count),
                                    middle, repeated(f, closer, count));

    return parsed(f, FORM_FREE, text)->units.items[0]->unreadable;
}

FIXTURE_TEST(limits)
{
    static const struct {
        const char *start, *opener, *middle, *closer;
        int sound;
        const char *fault;
    } nests[] = {
        {"x=", "(", "1", ")", 200, "parentheses nest more than 200 deep"},
        {"x=", "[t(", "1", ")::]", 100, "parentheses nest more than 200 deep"},
        {"x=", "1+", "1", "", 9990, "an expression chains more than 10000 operations"},
        {"x=", "1**", "1", "", 9990, "an expression chains more than 10000 operations"},
        {"", "do\n", "", "end do\n", 200, "constructs nest more than 200 deep"},
        {"if(a)then\n", "else if(b)then\n", "end if", "", 9990,
         "more than 10000 ELSE IF branches are chained"},
        {"", "structure/s/\n", "", "end structure\n", 199,
         "units, interfaces and structures nest more than 200 deep"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(nests); i++)
        for (int scale = 1; scale <= 10; scale += 9)
            g_assert_cmpstr(fault_of_nest(f, nests[i].start, nests[i].opener, nests[i].middle,
                                          nests[i].closer, scale * nests[i].sound),
                            ==, scale == 1 ? NULL : nests[i].fault);
    g_assert_null(fault_of_nest(f, "data a/", "-1,", "1/", "", 50000));
}

static gpointer intern_many(gpointer names)
{
    for (int i = 0; i < 10000; i++) {
        g_autofree char *text = g_strdup_printf("Name%d", i);
        g_ptr_array_add(names, (gpointer)name_of(text));
    }
    return NULL;
}

static void test_names_agree_between_threads(void)
{
    g_autoptr(GPtrArray) mine = g_ptr_array_new();
    g_autoptr(GPtrArray) theirs = g_ptr_array_new();
    GThread *other = g_thread_new("other", intern_many, theirs);

    intern_many(mine);
    g_thread_join(other);
    g_assert_cmpmem(mine->pdata, mine->len * sizeof(Name), theirs->pdata,
                    theirs->len * sizeof(Name));
    g_assert_cmpstr(mine->pdata[9999], ==, "name9999");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    FIXTURE_ADD("syntax", expressions);
    FIXTURE_ADD("syntax", keywords_are_not_reserved);
    FIXTURE_ADD("syntax", actions);
    FIXTURE_ADD("syntax", constructs);
    FIXTURE_ADD("syntax", links_between_statements);
    FIXTURE_ADD("syntax", declarations);
    FIXTURE_ADD("syntax", units);
    FIXTURE_ADD("syntax", errors);
    FIXTURE_ADD("syntax", directives);
    FIXTURE_ADD("syntax", limits);
    g_test_add_func("/syntax/names_agree_between_threads", test_names_agree_between_threads);
    return g_test_run();
}
