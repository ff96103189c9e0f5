// An OL/2 block, as a flat list of statements; ol2_parser.c matches loops and labels to their ENDs.
%name ol2_grammar
%token_prefix OL2_TOKEN_
%token_type {Ol2Token}
%default_type {const Ol2Expr *}
%extra_argument {Ol2Parser *p}
%stack_size 0

%include {
#include "syntax/ol2_parser.h"

#include <stdlib.h>

#define YYNOERRORRECOVERY
#define NO_EXPRS ((Ol2ExprList){0})
#define ADD(what, token, ...) ol2_add(p, (Ol2Stmt){.kind = (what), .offset = (token).offset, __VA_ARGS__})
}

%syntax_error { ol2_unexpected(p, TOKEN); }
%stack_overflow { ol2_syntax_fail(p, 0, "this block is too large to read"); }

%fallback NAME AFTER BE BY COLUMN COMPLEX DIAGONAL END FILLER FOR INTERCHANGE LET LOWER LT OF ON ORDER
    OTHER_SHAPE PART PARTITION REAL RECTANGULAR ROW SCALAR SET SLT STRICTLY SUT THE TO TRIANGULAR
    TRIDIAGONAL UPPER UT VECTOR ZERODIVIDE.

%left PLUS MINUS.
%left STAR SLASH.
%right SIGN.
%right POWER.
%left PRIME.

block ::= statements.
statements ::= .
statements ::= statements statement SEMICOLON.
statements ::= statements NAME(N) COLON. { ADD(OL2_LABEL, N, .name = N.name); }

separator ::= COMMA.
separator ::= COMMA AND.
separator ::= AND.

statement ::= .
statement ::= designator(T) EQUALS expr(V). { ADD(OL2_ASSIGN, *T, .target = T, .value = V); }
statement ::= END(E). { ol2_end(p, E, NULL); }
statement ::= END(E) NAME(N). { ol2_end(p, E, N.name); }
statement ::= ON(O) ZERODIVIDE GO_TO atom(L). { ADD(OL2_ON_ZERODIVIDE, O, .value = L); }

// FOR

%type values {Ol2ExprList}
statement ::= FOR(F) NAME(N) EQUALS values(V). { ADD(OL2_FOR, F, .name = N.name, .items = V); }
values(L) ::= expr(E). { L = ol2_list(p, NO_EXPRS, E); }
values(L) ::= values(A) COMMA expr(E). { L = ol2_list(p, A, E); }
values(L) ::= values(A) COMMA ELLIPSIS(D). { L = ol2_list(p, A, ol2_leaf(p, OL2_EXPR_ELLIPSIS, D)); }

// LET

%type names {Ol2ExprList}
statement ::= LET declarations.
declarations ::= declaration.
declarations ::= declarations separator declaration.
declaration ::= names(N) BE attributes. { ol2_declare(p, OL2_LET, N, NULL); }
declaration ::= names(N) BE part(R). { ol2_declare(p, OL2_SET, N, R); }
declaration ::= names(N) part(R). { ol2_declare(p, OL2_SET, N, R); }
names(L) ::= name(N). { L = ol2_list(p, NO_EXPRS, N); }
names(L) ::= names(A) separator name(N). { L = ol2_list(p, A, N); }

attributes ::= attribute.
attributes ::= attributes attribute.
attribute ::= FILLER|RECTANGULAR.
attribute ::= shape.
attribute ::= size.
attribute ::= OF ORDER size.
attribute ::= OF ORDER atom(N). { ol2_size(p, N, NULL); }
attribute ::= degeneracy.
attribute ::= VECTOR(W). { ol2_shape(p, W, KAPOK_VECTOR); }
attribute ::= REAL. { p->draft.attributes.mode = OL2_MODE_REAL; }
attribute ::= COMPLEX. { p->draft.attributes.mode = OL2_MODE_COMPLEX; }
size ::= LP expr(N) RP. { ol2_size(p, N, NULL); }
size ::= LP expr(M) BY expr(N) RP. { ol2_size(p, M, N); }

shape ::= DIAGONAL(W). { ol2_shape(p, W, KAPOK_DIAGONAL); }
shape ::= TRIDIAGONAL(W). { ol2_shape(p, W, KAPOK_TRIDIAGONAL); }
shape ::= lower(W). { ol2_shape(p, W, KAPOK_LOWER); }
shape ::= upper(W). { ol2_shape(p, W, KAPOK_UPPER); }
shape ::= STRICTLY(W) lower. { ol2_shape(p, W, KAPOK_STRICTLY_LOWER); }
shape ::= STRICTLY(W) upper. { ol2_shape(p, W, KAPOK_STRICTLY_UPPER); }
shape ::= SLT(W). { ol2_shape(p, W, KAPOK_STRICTLY_LOWER); }
shape ::= SUT(W). { ol2_shape(p, W, KAPOK_STRICTLY_UPPER); }
shape ::= OTHER_SHAPE(W). {
    ol2_syntax_fail(p, W.offset, "symmetric, self-adjoint and block arrays are not supported");
}
%type lower {Ol2Token}
%type upper {Ol2Token}
lower(W) ::= LOWER(W) TRIANGULAR.
lower(W) ::= LT(W).
upper(W) ::= UPPER(W) TRIANGULAR.
upper(W) ::= UT(W).

degeneracy ::= SCALAR. { p->draft.attributes.degeneracy = OL2_SCALAR; }
degeneracy ::= ROW. { p->draft.attributes.degeneracy = OL2_ROW; }
degeneracy ::= COLUMN. { p->draft.attributes.degeneracy = OL2_COLUMN; }

// SET

statement ::= SET settings.
settings ::= setting.
settings ::= settings separator setting.
settings ::= settings separator SET setting.
setting ::= name(N) EQUALS|TO source(R). { ol2_declare(p, OL2_SET, ol2_list(p, NO_EXPRS, N), R); }
source(R) ::= part(R).
source(R) ::= reference(R) maybe_shape maybe_degeneracy.
part(R) ::= THE shape PART OF reference(A). { R = A; }
maybe_shape ::= .
maybe_shape ::= shape.
maybe_degeneracy ::= .
maybe_degeneracy ::= degeneracy.
maybe_degeneracy ::= degeneracy VECTOR.

// PARTITION and INTERCHANGE

%type references {Ol2ExprList}
statement ::= PARTITION(W) references(R) AFTER lines. { ADD(OL2_PARTITION, W, .items = R); }
statement ::= INTERCHANGE(W) lines OF reference(R). { ADD(OL2_INTERCHANGE, W, .target = R); }
references(L) ::= reference(R). { L = ol2_list(p, NO_EXPRS, R); }
references(L) ::= references(A) separator reference(R). { L = ol2_list(p, A, R); }
lines ::= axis line.
lines ::= lines separator line.
lines ::= lines separator axis line.
lines ::= lines separator AFTER axis line.
axis ::= ROW|COLUMN(W). { ol2_axis(p, W); }
line ::= expr(E). { ol2_line(p, E); }

// Expressions

name(E) ::= NAME(N). { E = ol2_leaf(p, OL2_EXPR_NAME, N); }
number(E) ::= NUMBER(N). { E = ol2_leaf(p, OL2_EXPR_NUMBER, N); }
atom(E) ::= name(E).
atom(E) ::= number(E).

%type arguments {Ol2ExprList}
arguments(L) ::= expr(E). { L = ol2_list(p, NO_EXPRS, E); }
arguments(L) ::= arguments(A) COMMA expr(E). { L = ol2_list(p, A, E); }

reference(E) ::= NAME(N). { E = ol2_leaf(p, OL2_EXPR_NAME, N); }
reference(E) ::= reference(B) LEFT arguments(A) RIGHT. { E = ol2_subscripted(p, OL2_EXPR_BLOCK, B, A); }

designator(E) ::= reference(E).
designator(E) ::= designator(B) LP RP. { E = ol2_subscripted(p, OL2_EXPR_APPLY, B, NO_EXPRS); }
designator(E) ::= designator(B) LP arguments(A) RP. { E = ol2_subscripted(p, OL2_EXPR_APPLY, B, A); }
designator(E) ::= designator(B) PERCENT NAME(N). {
    E = ol2_expr(p, (Ol2Expr){.kind = OL2_EXPR_COMPONENT, .offset = B->offset, .left = B, .name = N.name});
}

expr(E) ::= number(E).
expr(E) ::= designator(E).
expr(E) ::= LP(T) expr(A) RP. { E = ol2_unary(p, OL2_EXPR_PARENTHESES, T.offset, A); }
expr(E) ::= LP(T) expr(A) COMMA expr(B) RP. {
    E = ol2_expr(p, (Ol2Expr){.kind = OL2_EXPR_PAIR, .offset = T.offset, .left = A, .right = B});
}
expr(E) ::= expr(A) PRIME. { E = ol2_unary(p, OL2_EXPR_TRANSPOSE, A->offset, A); }
expr(E) ::= MINUS(T) expr(A). [SIGN] { E = ol2_unary(p, OL2_EXPR_NEGATE, T.offset, A); }
expr(E) ::= PLUS expr(A). [SIGN] { E = A; }
expr(E) ::= expr(A) PLUS|MINUS(O) expr(B). { E = ol2_binary(p, A, O, B); }
expr(E) ::= expr(A) STAR|SLASH(O) expr(B). { E = ol2_binary(p, A, O, B); }
expr(E) ::= expr(A) POWER(O) expr(B). { E = ol2_binary(p, A, O, B); }
