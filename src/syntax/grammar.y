// One statement or directive. classify.c and directive.c put a token in front that says which;
// constructs.c and units.c nest the results.
%name grammar
%token_prefix TOKEN_
%token_type {Token}
%default_type {Expr *}
%extra_argument {Parser *p}
%stack_size 0
%start_symbol input

%include {
#ifndef NDEBUG
#define NDEBUG /* leaves out lemon's tracing */
#endif

#include "syntax/parser.h"

#include <stdlib.h>

#define YYNOERRORRECOVERY
#define NO_EXPRS ((ExprList){0})
#define NO_ENTITIES ((EntityList){0})
#define NO_LABELS ((LabelList){0})
}

%syntax_error { p->refused = true; }
%stack_overflow { p->refused = true; }

%left DEFINED.
%left EQV.
%left OR.
%left AND.
%right NOT.
%nonassoc RELATION.
%left CONCATENATE.
%left SIGN.
%left STAR SLASH.
%right POWER TIGHT_SIGN.
%right DEFINED_UNARY.

input ::= statement(S). { p->stmt = S; }
input ::= directive.

// Expressions

expr(E) ::= primary(E).
expr(E) ::= expr(A) DEFINED(O) expr(B). { E = node_operation(p, A, O, B); }
expr(E) ::= expr(A) EQV(O) expr(B). { E = node_operation(p, A, O, B); }
expr(E) ::= expr(A) OR(O) expr(B). { E = node_operation(p, A, O, B); }
expr(E) ::= expr(A) AND(O) expr(B). { E = node_operation(p, A, O, B); }
expr(E) ::= expr(A) RELATION(O) expr(B). { E = node_operation(p, A, O, B); }
expr(E) ::= expr(A) CONCATENATE(O) expr(B). { E = node_operation(p, A, O, B); }
expr(E) ::= expr(A) SIGN(O) expr(B). { E = node_operation(p, A, O, B); }
expr(E) ::= expr(A) STAR|SLASH(O) expr(B). { E = node_operation(p, A, O, B); }
expr(E) ::= expr(A) POWER(O) expr(B). { E = node_operation(p, A, O, B); }
expr(E) ::= NOT(O) expr(B). { E = node_operation(p, NULL, O, B); }
expr(E) ::= SIGN(O) expr(B). { E = node_operation(p, NULL, O, B); }
expr(E) ::= TIGHT_SIGN(O) expr(B). { E = node_operation(p, NULL, O, B); }
expr(E) ::= DEFINED(O) expr(B). [DEFINED_UNARY] { E = node_operation(p, NULL, O, B); }

primary(E) ::= designator(E).
primary(E) ::= string(E).
primary(E) ::= INTEGER(T). { E = T.literal; }
primary(E) ::= CONSTANT(T). { E = T.literal; }
primary(E) ::= string(S) LP argument(A) RP. { E = node_list(p, EXPR_APPLY, S->offset, S, node_one(p, A)); }
primary(E) ::= string(S) PERCENT NAME(N). { E = node_component(p, S, N); }
primary(E) ::= LP(T) expr(A) RP. { E = node_list(p, EXPR_PARENTHESES, T.offset, NULL, node_one(p, A)); }
primary(E) ::= LP(T) exprs(L) COMMA expr(A) RP. { E = node_complex(p, T, L, A); }
primary(E) ::= LP(T) exprs(L) COMMA control(C) RP. { E = node_list(p, EXPR_IMPLIED_DO, T.offset, C, L); }
primary(E) ::= LP_SLASH(T) leading_type(Y) any_arguments(L) SLASH_RP. { E = node_constructor(p, T, Y, L); }
primary(E) ::= LB(T) leading_type(Y) any_arguments(L) RB. { E = node_constructor(p, T, Y, L); }
// CM Fortran repeats values with n[values].
primary(E) ::= INTEGER(T) LB arguments(L) RB. { E = node_list(p, EXPR_COINDEX, T.offset, T.literal, L); }
string(E) ::= STRING(T). { E = T.literal; }

designator(E) ::= name(E).
designator(E) ::= designator(B) LP any_arguments(L) RP. { E = node_list(p, EXPR_APPLY, B->offset, B, L); }
designator(E) ::= designator(B) LB arguments(L) RB. { E = node_list(p, EXPR_COINDEX, B->offset, B, L); }
designator(E) ::= designator(B) PERCENT NAME(N). { E = node_component(p, B, N); }
name(E) ::= NAME(N). { E = node_named(p, EXPR_NAME, N); }

control(E) ::= NAME(N) EQUALS expr(A) COMMA expr(B). { E = node_control(p, N, A, B, NULL); }
control(E) ::= NAME(N) EQUALS expr(A) COMMA expr(B) COMMA expr(C). { E = node_control(p, N, A, B, C); }

%type exprs {ExprList}
exprs(L) ::= expr(E). { L = node_one(p, E); }
exprs(L) ::= exprs(M) COMMA expr(E). { L = node_append(p, M, E); }

any_expr(E) ::= . { E = NULL; }
any_expr(E) ::= expr(E).

// One kind of list serves for subscripts, arguments, bounds and specifiers.

%type any_arguments {ExprList}
any_arguments(L) ::= . { L = NO_EXPRS; }
any_arguments(L) ::= arguments(L).

%type arguments {ExprList}
arguments(L) ::= argument(E). { L = node_one(p, E); }
arguments(L) ::= arguments(M) COMMA argument(E). { L = node_append(p, M, E); }

%type any_list {ExprList}
any_list(L) ::= . { L = NO_EXPRS; }
any_list(L) ::= LP any_arguments(M) RP. { L = M; }

argument(E) ::= value(E).
argument(E) ::= NAME(N) EQUALS value(V). { E = node_keyed(N.name, V); }
argument(E) ::= STAR INTEGER(T). { E = node_label(p, T.literal); }
argument(E) ::= AMPERSAND INTEGER(T). { E = node_label(p, T.literal); }
argument(E) ::= PERCENT NAME(N) LP expr(V) RP. { E = node_passed(p, N, V); }
argument(E) ::= DOTS(T). { E = node_expr(p, EXPR_STAR, T.offset); E->value = 1; }
argument(E) ::= BLOCK_NAME(N). { E = node_named(p, EXPR_COMMON_BLOCK, N); }

value(E) ::= bound(E).
value(E) ::= expr(A) COLON(T) any_bound(B) stride(C). { E = node_range(p, T, A, B, C); }
value(E) ::= COLON(T) any_bound(B) stride(C). { E = node_range(p, T, NULL, B, C); }
value(E) ::= expr(A) COLONS(T) expr(C). { E = node_range(p, T, A, NULL, C); }
value(E) ::= COLONS(T) expr(C). { E = node_range(p, T, NULL, NULL, C); }

bound(E) ::= expr(E).
bound(E) ::= star(E).
star(E) ::= STAR(T). { E = node_expr(p, EXPR_STAR, T.offset); }
any_bound(E) ::= . { E = NULL; }
any_bound(E) ::= bound(E).
stride(E) ::= . { E = NULL; }
stride(E) ::= COLON expr(S). { E = S; }

any_comma ::= .
any_comma ::= COMMA.
any_colons ::= .
any_colons ::= COLONS.

%type any_name {Name}
any_name(N) ::= . { N = NULL; }
any_name(N) ::= NAME(T). { N = T.name; }

// Statements that open, divide or close a construct

%type statement {Stmt *}
statement(S) ::= action(S).
statement(S) ::= condition(C) action(A). { S = node_with_action(C, A); }
statement(S) ::= construct(S).
statement(S) ::= CONSTRUCT_NAME(N) construct(C). { S = node_with_name(C, N.name); }
statement(S) ::= branch(B) any_name(N). { S = node_with_name(B, N); }
statement(S) ::= END_CONSTRUCT(K) any_list(L) any_name(N). { S = node_with_name(node_items(p, STMT_END, K, L), N); }
statement(S) ::= END|END_GROUP(K) any_name(N). { S = node_with_name(node_stmt(p, STMT_END, K, NULL), N); }
statement(S) ::= CONTAINS(K). { S = node_stmt(p, STMT_END, K, NULL); }
statement(S) ::= FORMAT(K). { S = node_stmt(p, STMT_FORMAT, K, NULL); }
statement(S) ::= declaration(D). { S = node_declaring(p, STMT_DECLARATION, D); }
statement(S) ::= ENTRY prefixes(D) NAME(N) dummies(L) suffixes(M). { S = node_declaring(p, STMT_ENTRY, node_heading(p, D, N.name, L, M)); }

%type condition {Stmt *}
condition(S) ::= IF(K) LP expr(E) RP. { S = node_stmt(p, STMT_IF, K, E); }
%type where {Stmt *}
where(S) ::= WHERE(K) LP expr(E) RP. { S = node_stmt(p, STMT_WHERE, K, E); }
%type forall {Stmt *}
forall(S) ::= FORALL indices(I). { S = I; }
%type indices {Stmt *}
indices(S) ::= LP leading_type(Y) arguments(L) RP. { S = node_concurrent(p, Y, L); }

%type construct {Stmt *}
construct(S) ::= condition(S) THEN.
construct(S) ::= where(S).
construct(S) ::= forall(S).
construct(S) ::= DO(K) loop_label control(C). { S = node_stmt(p, STMT_DO, K, C); }
construct(S) ::= DO(K) loop_label. { S = node_stmt(p, STMT_DO_WHILE, K, NULL); }
construct(S) ::= DO(K) loop_label WHILE LP expr(E) RP. { S = node_stmt(p, STMT_DO_WHILE, K, E); }
construct(S) ::= DO loop_label LP expr(E) RP TIMES(K). { S = node_stmt(p, STMT_DO_WHILE, K, E); }
construct(S) ::= DO(K) loop_label CONCURRENT indices(I) suffixes(L). {
    S = I;
    S->kind = STMT_DO_CONCURRENT;
    S->keyword = K.name;
    S->specifiers = L;
}
construct(S) ::= SELECT_CASE(K) LP expr(E) RP. { S = node_stmt(p, STMT_SELECT_CASE, K, E); }
construct(S) ::= SELECT_TYPE(K) LP association(E) RP. { S = node_items(p, STMT_SELECT_TYPE, K, node_one(p, E)); }
construct(S) ::= SELECT_TYPE(K) LP expr(E) RP. {
    S = node_items(p, STMT_SELECT_TYPE, K, node_one(p, node_keyed(E->kind == EXPR_NAME ? E->name : NULL, E)));
}
construct(S) ::= ASSOCIATE(K) LP associations(L) RP. { S = node_items(p, STMT_ASSOCIATE, K, L); }
construct(S) ::= BLOCK(K) any_list(L). { S = node_items(p, STMT_BLOCK, K, L); }

loop_label ::= . { p->loop_label = 0; }
loop_label ::= INTEGER(T). { p->loop_label = (int)node_label(p, T.literal)->value; }

association(E) ::= NAME(N) ARROW expr(V). { E = node_keyed(N.name, V); }
%type associations {ExprList}
associations(L) ::= association(E). { L = node_one(p, E); }
associations(L) ::= associations(M) COMMA association(E). { L = node_append(p, M, E); }

%type branch {Stmt *}
branch(S) ::= ELSE(K). { S = node_stmt(p, STMT_IF, K, NULL); }
branch(S) ::= ELSE_IF(K) LP expr(E) RP THEN. { S = node_stmt(p, STMT_IF, K, E); }
branch(S) ::= ELSE_WHERE(K). { S = node_stmt(p, STMT_WHERE, K, NULL); }
branch(S) ::= ELSE_WHERE(K) LP expr(E) RP. { S = node_stmt(p, STMT_WHERE, K, E); }
branch(S) ::= CASE(K) LP arguments(L) RP. { S = node_items(p, STMT_CASE, K, L); }
branch(S) ::= DEFAULT(K). { S = node_stmt(p, STMT_CASE, K, NULL); }
branch(S) ::= GUARD(K) LP bare_type(Y) RP. { S = node_with_type(p, node_stmt(p, STMT_CASE, K, NULL), Y); }

// Statements that may follow a logical IF

%type assignment {Stmt *}
assignment(S) ::= ASSIGNMENT designator(T) EQUALS expr(E). { S = node_assignment(p, STMT_ASSIGN, T, E); }
assignment(S) ::= ASSIGNMENT designator(T) ARROW expr(E). { S = node_assignment(p, STMT_POINTER_ASSIGN, T, E); }

%type action {Stmt *}
action(S) ::= assignment(S).
action(S) ::= where(W) assignment(A). { S = node_with_action(W, A); }
action(S) ::= forall(F) assignment(A). { S = node_with_action(F, A); }
action(S) ::= CALL(K) designator(E). { S = node_call(p, K, E); }
action(S) ::= CONTINUE(K). { S = node_stmt(p, STMT_CONTINUE, K, NULL); }
action(S) ::= GOTO(K) label(L). { S = node_jump(p, STMT_GOTO, K, NULL, L); }
action(S) ::= GOTO(K) LP labels(L) RP any_comma expr(E). { S = node_jump(p, STMT_COMPUTED_GOTO, K, E, L); }
action(S) ::= GOTO(K) name(E). { S = node_jump(p, STMT_ASSIGNED_GOTO, K, E, NO_LABELS); }
action(S) ::= GOTO(K) name(E) any_comma LP labels(L) RP. { S = node_jump(p, STMT_ASSIGNED_GOTO, K, E, L); }
action(S) ::= condition(C) label(L) COMMA INTEGER(A) COMMA INTEGER(B). {
    S = C;
    S->kind = STMT_ARITHMETIC_IF;
    S->jumps = node_add_label(p, node_add_label(p, L, A.literal), B.literal);
}
action(S) ::= ASSIGN(K) label(L) TO name(E). { S = node_jump(p, STMT_ASSIGN_LABEL, K, NULL, L); S->target = E; }
action(S) ::= EXIT(K) any_name(N). { S = node_with_name(node_stmt(p, STMT_EXIT, K, NULL), N); }
action(S) ::= CYCLE(K) any_name(N). { S = node_with_name(node_stmt(p, STMT_CYCLE, K, NULL), N); }
action(S) ::= RETURN(K) any_expr(E). { S = node_stmt(p, STMT_RETURN, K, E); }
action(S) ::= STOP(K) any_expr(E). { S = node_stmt(p, STMT_STOP, K, E); }
action(S) ::= STOP(K) any_expr(E) COMMA arguments(L). { S = node_stmt(p, STMT_STOP, K, E); S->specifiers = L; }
action(S) ::= PAUSE(K) any_exprs(L). { S = node_items(p, STMT_OTHER, K, L); }
action(S) ::= OTHER(K) any_list(L). { S = node_items(p, STMT_OTHER, K, L); }
action(S) ::= ALLOCATION(K) LP leading_type(Y) arguments(L) RP. { S = node_allocation(p, K, Y, L); }
action(S) ::= IO(K) LP arguments(L) RP COMMA any_exprs(M). { S = node_io(p, K, L, M); }
action(S) ::= IO_UNIT(K) expr(E). { S = node_io(p, K, node_one(p, E), NO_EXPRS); }
action(S) ::= IO_FORMAT(K) bound(F). { S = node_formatted_io(p, K, F, NO_EXPRS); }
action(S) ::= IO_FORMAT(K) bound(F) COMMA any_exprs(L). { S = node_formatted_io(p, K, F, L); }

%type any_exprs {ExprList}
any_exprs(L) ::= . { L = NO_EXPRS; }
any_exprs(L) ::= exprs(L).

%type label {LabelList}
label(L) ::= INTEGER(T). { L = node_add_label(p, NO_LABELS, T.literal); }
%type labels {LabelList}
labels(L) ::= label(L).
labels(L) ::= labels(M) COMMA INTEGER(T). { L = node_add_label(p, M, T.literal); }

// Types

%type type {TypeSpec *}
type(Y) ::= intrinsic_type(Y).
type(Y) ::= TYPE_WORD(K) LP bare_type(B) RP. { Y = node_wrapped_type(p, K, B); }
type(Y) ::= TYPE_WORD(K) LP STAR RP. { Y = node_wrapped_type(p, K, NULL); }
type(Y) ::= TYPE_WORD(K) LP RP. { Y = node_wrapped_type(p, K, NULL); }

%type intrinsic_type {TypeSpec *}
intrinsic_type(Y) ::= INTRINSIC_TYPE(K) selector(L). { Y = node_type(p, (TypeKeyword)K.number, NULL, L); }
intrinsic_type(Y) ::= INTRINSIC_TYPE(K) SIZE size(E). { Y = node_sized_type(p, K, E); }

%type bare_type {TypeSpec *}
bare_type(Y) ::= intrinsic_type(Y).
bare_type(Y) ::= TYPE_NAME(N) selector(L). { Y = node_type(p, KEYWORD_TYPE, N.name, L); }

%type leading_type {TypeSpec *}
leading_type(Y) ::= . { Y = NULL; }
leading_type(Y) ::= bare_type(Y) COLONS.

%type selector {ExprList}
selector(L) ::= . { L = NO_EXPRS; }
selector(L) ::= SELECTOR any_arguments(M) RP. { L = M; }

size(E) ::= INTEGER(T). { E = T.literal; }
size(E) ::= LP value(V) RP. { E = V; }

// Entities and attributes

%type object {Entity *}
object(E) ::= NAME(N) shape(L) coshape(M) length(S). { E = node_entity(p, N, L, M, S); }
object(E) ::= PERCENT(T) NAME shape(L) length(S). { T.name = name_of("%fill"); E = node_entity(p, T, L, NO_EXPRS, S); }

%type entity {Entity *}
entity(E) ::= object(E).
entity(E) ::= object(E) EQUALS expr(V). { E->value = V; }
entity(E) ::= object(E) ARROW expr(V). { E->value = V; E->arrow = true; }
entity(E) ::= object(E) values(L). { E->values = L; }
entity(E) ::= BLOCK_NAME(N). { E = node_entity(p, N, NO_EXPRS, NO_EXPRS, NULL); E->common_block = true; }

%type values {ExprList}
values(L) ::= VALUES_SLASH exprs(M) VALUES_SLASH. { L = M; }

%type shape {ExprList}
shape(L) ::= . { L = NO_EXPRS; }
shape(L) ::= LP arguments(M) RP. { L = M; }
%type coshape {ExprList}
coshape(L) ::= . { L = NO_EXPRS; }
coshape(L) ::= LB arguments(M) RB. { L = M; }
length(E) ::= . { E = NULL; }
length(E) ::= STAR size(S). { E = S; }

%type entities {EntityList}
entities(L) ::= entity(E). { L = node_add_entity(p, NO_ENTITIES, E); }
entities(L) ::= entities(M) COMMA entity(E). { L = node_add_entity(p, M, E); }
%type any_entities {EntityList}
any_entities(L) ::= . { L = NO_ENTITIES; }
any_entities(L) ::= entities(L).

attribute(E) ::= name(E).
attribute(E) ::= NAME(N) LP any_arguments(L) RP. { E = node_applied(p, N, L); }
attribute(E) ::= NAME(N) LB arguments(L) RB. { E = node_applied(p, N, L); }

%type attribute_list {ExprList}
attribute_list(L) ::= . { L = NO_EXPRS; }
attribute_list(L) ::= attribute_list(M) COMMA attribute(E). { L = node_append(p, M, E); }

%type attributes {ExprList}
attributes(L) ::= . { L = NO_EXPRS; }
attributes(L) ::= attribute_list(L) COLONS.

// Declarations

%type declaration {Declaration *}
declaration(D) ::= DECLARE type(Y) attributes(A) entities(L). { D = node_typed(p, Y, A, L); }
declaration(D) ::= RECORD BLOCK_NAME(N) entities(L). { D = node_typed(p, node_type(p, KEYWORD_TYPE, N.name, NO_EXPRS), NO_EXPRS, L); }
declaration(D) ::= ATTRIBUTE(K) any_colons any_entities(L). { D = node_attributed(p, node_named(p, EXPR_NAME, K), L); }
declaration(D) ::= ATTRIBUTE_WITH(K) LP arguments(A) RP any_colons entities(L). { D = node_attributed(p, node_applied(p, K, A), L); }
declaration(D) ::= PARAMETER(K) LP entities(L) RP. { D = node_attributed(p, node_named(p, EXPR_NAME, K), L); }
declaration(D) ::= PARAMETER(K) entities(L). { D = node_attributed(p, node_named(p, EXPR_NAME, K), L); }
declaration(D) ::= IMPLICIT_NONE any_list(L). { D = node_declaration(p, DECLARATION_IMPLICIT, NULL, L, NO_ENTITIES); }
declaration(D) ::= implicit(D).
declaration(D) ::= blocks(D).
declaration(D) ::= equivalence(D).
declaration(D) ::= data(D).
declaration(D) ::= cray_pointers(D).
declaration(D) ::= USE attributes(A) NAME(N). { D = node_declaration(p, DECLARATION_USE, N.name, A, NO_ENTITIES); }
declaration(D) ::= USE attributes(A) NAME(N) COMMA entities(L). { D = node_declaration(p, DECLARATION_USE, N.name, A, L); }
declaration(D) ::= USE attributes(A) NAME(N) COMMA only(O) any_entities(L). { D = node_declaration(p, DECLARATION_USE, N.name, node_append(p, A, O), L); }
declaration(D) ::= IMPORT any_colons any_entities(L). { D = node_declaration(p, DECLARATION_IMPORT, NULL, NO_EXPRS, L); }
declaration(D) ::= IMPORT COMMA name(A). { D = node_declaration(p, DECLARATION_IMPORT, NULL, node_one(p, A), NO_ENTITIES); }
declaration(D) ::= IMPORT COMMA only(A) entities(L). { D = node_declaration(p, DECLARATION_IMPORT, NULL, node_one(p, A), L); }
only(E) ::= ONLY(T). { T.name = name_of("only"); E = node_named(p, EXPR_NAME, T); }

%type implicit {Declaration *}
implicit(D) ::= IMPLICIT. { D = node_empty(p, DECLARATION_IMPLICIT); }
implicit(D) ::= implicit(D) any_comma type(Y) LP(T) letters(L) RP. {
    DeclarationGroup *group = node_group(p, D, NULL, T.offset);
    group->type = Y;
    group->items = L;
}
%type letters {ExprList}
letters(L) ::= letter_range(E). { L = node_one(p, E); }
letters(L) ::= letters(M) COMMA letter_range(E). { L = node_append(p, M, E); }
letter_range(E) ::= name(E).
letter_range(E) ::= name(A) SIGN(T) name(B). { E = node_range(p, T, A, B, NULL); }

%type blocks {Declaration *}
blocks(D) ::= block_start(D) object(E). { node_group_entity(p, D, E); }
blocks(D) ::= blocks(D) COMMA object(E). { node_group_entity(p, D, E); }
%type block_start {Declaration *}
block_start(D) ::= COMMON(N). { D = node_empty(p, DECLARATION_COMMON); node_group(p, D, N.name, N.offset); }
block_start(D) ::= COMMON BLOCK_NAME(N). { D = node_empty(p, DECLARATION_COMMON); node_group(p, D, N.name, N.offset); }
block_start(D) ::= NAMELIST BLOCK_NAME(N). { D = node_empty(p, DECLARATION_NAMELIST); node_group(p, D, N.name, N.offset); }
block_start(D) ::= blocks(D) any_comma BLOCK_NAME(N). { node_group(p, D, N.name, N.offset); }

%type equivalence {Declaration *}
equivalence(D) ::= EQUIVALENCE LP(T) exprs(L) RP. { D = node_empty(p, DECLARATION_EQUIVALENCE); node_group(p, D, NULL, T.offset)->items = L; }
equivalence(D) ::= equivalence(D) COMMA LP(T) exprs(L) RP. { node_group(p, D, NULL, T.offset)->items = L; }

%type data {Declaration *}
data(D) ::= DATA. { D = node_empty(p, DECLARATION_DATA); }
data(D) ::= data(D) any_comma exprs(L) values(V). {
    DeclarationGroup *group = node_group(p, D, NULL, L.items[0]->offset);
    group->items = L;
    group->values = V;
}

%type cray_pointers {Declaration *}
cray_pointers(D) ::= CRAY_POINTER. { D = node_empty(p, DECLARATION_CRAY_POINTER); }
cray_pointers(D) ::= cray_pointers(D) any_comma LP NAME(N) COMMA object(E) RP. {
    node_group(p, D, N.name, N.offset);
    node_group_entity(p, D, E);
}

// Headings

declaration(D) ::= HEADING prefixes(H) UNIT_WORD NAME(N) dummies(L) suffixes(M). { D = node_heading(p, H, N.name, L, M); }
declaration(D) ::= HEADING prefixes(H) UNIT_WORD. { D = H; }
declaration(D) ::= HEADING LP ancestors(L) RP UNIT_WORD NAME(N). { D = node_heading(p, node_empty(p, DECLARATION_HEADING), N.name, L, NO_EXPRS); }

%type prefixes {Declaration *}
prefixes(D) ::= . { D = node_empty(p, DECLARATION_HEADING); }
prefixes(D) ::= prefixes(D) PREFIX(N). { D->attributes = node_append(p, D->attributes, node_named(p, EXPR_NAME, N)); }
prefixes(D) ::= prefixes(D) type(Y). { D->type = Y; }

%type suffixes {ExprList}
suffixes(L) ::= . { L = NO_EXPRS; }
suffixes(L) ::= suffixes(M) NAME(N) LP arguments(A) RP. { L = node_append(p, M, node_applied(p, N, A)); }

%type ancestors {ExprList}
ancestors(L) ::= name(A). { L = node_one(p, A); }
ancestors(L) ::= name(A) COLON name(B). { L = node_append(p, node_one(p, A), B); }

%type dummies {ExprList}
dummies(L) ::= . { L = NO_EXPRS; }
dummies(L) ::= LP RP. { L = NO_EXPRS; }
dummies(L) ::= LP dummy_list(M) RP. { L = M; }
%type dummy_list {ExprList}
dummy_list(L) ::= dummy(E). { L = node_one(p, E); }
dummy_list(L) ::= dummy_list(M) COMMA dummy(E). { L = node_append(p, M, E); }
dummy(E) ::= name(E).
dummy(E) ::= star(E).

// Interfaces, derived types and enumerations

declaration(D) ::= INTERFACE any_name(N). { D = node_declaration(p, DECLARATION_INTERFACE, N, NO_EXPRS, NO_ENTITIES); }
declaration(D) ::= ABSTRACT_INTERFACE(K). {
    K.name = name_of("abstract");
    D = node_declaration(p, DECLARATION_INTERFACE, NULL, node_one(p, node_named(p, EXPR_NAME, K)), NO_ENTITIES);
}
declaration(D) ::= PROCEDURES any_colons entities(L). { D = node_declaration(p, DECLARATION_INTERFACE, NULL, NO_EXPRS, L); }
declaration(D) ::= TYPE attributes(A) NAME(N) dummies(L). { D = node_declaration(p, DECLARATION_TYPE, N.name, A, NO_ENTITIES); D->items = L; }
declaration(D) ::= BINDING(K) binding_interface(N) attributes(A) any_entities(L). { D = node_binding(p, K, N, A, L); }
declaration(D) ::= GENERIC(K) attributes(A) NAME(N) ARROW entities(L). { D = node_binding(p, K, N.name, A, L); }
declaration(D) ::= STRUCTURE(K) BLOCK_NAME(N) any_fields(L). { D = node_declaration(p, DECLARATION_TYPE, N.name, node_one(p, node_named(p, EXPR_NAME, K)), L); }
declaration(D) ::= STRUCTURE(K) fields(L). { D = node_declaration(p, DECLARATION_TYPE, NULL, node_one(p, node_named(p, EXPR_NAME, K)), L); }
declaration(D) ::= UNION. { D = node_empty(p, DECLARATION_UNION); }
declaration(D) ::= MAP. { D = node_empty(p, DECLARATION_TYPE); }
declaration(D) ::= ENUM attribute_list(A). { D = node_declaration(p, DECLARATION_ENUM, NULL, A, NO_ENTITIES); }
declaration(D) ::= ENUMERATOR any_colons entities(L). { D = node_declaration(p, DECLARATION_ENUM, NULL, NO_EXPRS, L); }

%type binding_interface {Name}
binding_interface(N) ::= . { N = NULL; }
binding_interface(N) ::= LP NAME(T) RP. { N = T.name; }

%type fields {EntityList}
fields(L) ::= object(E). { L = node_add_entity(p, NO_ENTITIES, E); }
fields(L) ::= fields(M) COMMA object(E). { L = node_add_entity(p, M, E); }
%type any_fields {EntityList}
any_fields(L) ::= . { L = NO_ENTITIES; }
any_fields(L) ::= fields(L).

// Directives

directive ::= CLAUSES clauses.
directive ::= LAYOUT layouts.
directive ::= ALIGN(K) designator(A) NAME(W) designator(B). {
    node_clause(p, K, NULL, node_one(p, A));
    node_clause(p, W, NULL, node_one(p, B));
}

clauses ::= .
clauses ::= clauses any_comma clause.
clause ::= NAME(N). { node_clause(p, N, NULL, NO_EXPRS); }
clause ::= NAME(N) EQUALS expr(E). { node_clause(p, N, NULL, node_one(p, E)); }
clause ::= NAME(N) LP any_arguments(L) RP. { node_clause(p, N, NULL, L); }
clause ::= NAME(N) LP MODIFIER(M) any_arguments(L) RP. { node_clause(p, N, M.name, L); }

layouts ::= layout.
layouts ::= layouts COMMA layout.
layout ::= NAME(N) LP axes(L) RP. { node_clause(p, N, NULL, L); }

%type axes {ExprList}
axes(L) ::= axis(E). { L = node_one(p, E); }
axes(L) ::= axes(M) COMMA axis(E). { L = node_append(p, M, E); }

axis(E) ::= any_expr(W). { E = node_list(p, EXPR_CONSTRUCTOR, W ? W->offset : 0, W, NO_EXPRS); }
axis(E) ::= axis(E) COLON(T) axis_mark(M). {
    E->offset = E->offset ? E->offset : T.offset;
    E->args = node_append(p, E->args, M);
}
axis_mark(E) ::= . { E = NULL; }
axis_mark(E) ::= name(E).
axis_mark(E) ::= NAME(N) EQUALS expr(V). { E = node_keyed(N.name, V); }
