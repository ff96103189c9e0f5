/* The keywords that begin a statement. The longest one wins. */
#include "syntax/scanner.h"

#include "syntax/grammar.h"

/*!re2c
re2c:define:YYCTYPE = "unsigned char";
re2c:define:YYCURSOR = "scanner->at";
re2c:define:YYMARKER = marker;
re2c:define:YYCTXMARKER = context_marker;
re2c:yych:conversion = 1;
re2c:yyfill:enable = 0;

_ = " "?;
intrinsic = "integer" | "real" | "double" _ "precision" | "complex" | "double" _ "complex"
          | "logical" | "character" | "byte";
*/

int scan_type_keyword(Scanner *scanner)
{
    const char *begin = scanner->at, *marker;

    /*!re2c
    "integer" { return KEYWORD_INTEGER; }
    "real" { return KEYWORD_REAL; }
    "double" _ "precision" { return KEYWORD_DOUBLE_PRECISION; }
    "complex" { return KEYWORD_COMPLEX; }
    "double" _ "complex" { return KEYWORD_DOUBLE_COMPLEX; }
    "logical" { return KEYWORD_LOGICAL; }
    "character" { return KEYWORD_CHARACTER; }
    "byte" { return KEYWORD_BYTE; }
    "type" { return KEYWORD_TYPE; }
    "class" { return KEYWORD_CLASS; }
    * { scanner->at = begin; return -1; }
    */
}

#define KEYWORD(token, name) return (Keyword){TOKEN_##token, name}

Keyword scan_keyword(Scanner *scanner)
{
    const char *begin = scanner->at, *marker;

    /*!re2c
    "program" { KEYWORD(HEADING, "program"); }
    "module" { KEYWORD(HEADING, "module"); }
    "submodule" { KEYWORD(HEADING, "submodule"); }
    "block" _ "data" { KEYWORD(HEADING, "block data"); }
    "subroutine" | "function" | "recursive" | "non_recursive" | "pure" | "impure" | "elemental" {
        KEYWORD(HEADING, NULL);
    }
    "entry" { KEYWORD(ENTRY, NULL); }
    "contains" { KEYWORD(CONTAINS, "contains"); }

    "end" { KEYWORD(END, "end"); }
    "end" _ "program" { KEYWORD(END, "program"); }
    "end" _ "subroutine" { KEYWORD(END, "subroutine"); }
    "end" _ "function" { KEYWORD(END, "function"); }
    "end" _ "module" { KEYWORD(END, "module"); }
    "end" _ "submodule" { KEYWORD(END, "submodule"); }
    "end" _ "procedure" { KEYWORD(END, "procedure"); }
    "end" _ "block" _ "data" { KEYWORD(END, "block data"); }
    "end" _ "interface" { KEYWORD(END_GROUP, "interface"); }
    "end" _ "type" { KEYWORD(END_GROUP, "type"); }
    "end" _ "enum" { KEYWORD(END_GROUP, "enum"); }
    "end" _ "structure" { KEYWORD(END_GROUP, "structure"); }
    "end" _ "union" { KEYWORD(END_GROUP, "union"); }
    "end" _ "map" { KEYWORD(END_GROUP, "map"); }
    "end" _ "if" { KEYWORD(END_CONSTRUCT, "if"); }
    "end" _ "do" { KEYWORD(END_CONSTRUCT, "do"); }
    "end" _ "where" { KEYWORD(END_CONSTRUCT, "where"); }
    "end" _ "forall" { KEYWORD(END_CONSTRUCT, "forall"); }
    "end" _ "select" { KEYWORD(END_CONSTRUCT, "select"); }
    "end" _ "associate" { KEYWORD(END_CONSTRUCT, "associate"); }
    "end" _ "block" { KEYWORD(END_CONSTRUCT, "block"); }
    "end" _ "critical" { KEYWORD(END_CONSTRUCT, "critical"); }
    "end" _ "team" { KEYWORD(END_CONSTRUCT, "team"); }

    intrinsic | "class" { KEYWORD(DECLARE, NULL); }
    "type" { KEYWORD(TYPE, "type"); }
    "procedure" { KEYWORD(PROCEDURES, "procedure"); }
    "record" { KEYWORD(RECORD, NULL); }
    "allocatable" { KEYWORD(ATTRIBUTE, "allocatable"); }
    "asynchronous" { KEYWORD(ATTRIBUTE, "asynchronous"); }
    "automatic" { KEYWORD(ATTRIBUTE, "automatic"); }
    "codimension" { KEYWORD(ATTRIBUTE, "codimension"); }
    "contiguous" { KEYWORD(ATTRIBUTE, "contiguous"); }
    "dimension" { KEYWORD(ATTRIBUTE, "dimension"); }
    "external" { KEYWORD(ATTRIBUTE, "external"); }
    "intrinsic" { KEYWORD(ATTRIBUTE, "intrinsic"); }
    "optional" { KEYWORD(ATTRIBUTE, "optional"); }
    "pointer" { KEYWORD(ATTRIBUTE, "pointer"); }
    "private" { KEYWORD(ATTRIBUTE, "private"); }
    "protected" { KEYWORD(ATTRIBUTE, "protected"); }
    "public" { KEYWORD(ATTRIBUTE, "public"); }
    "save" { KEYWORD(ATTRIBUTE, "save"); }
    "sequence" { KEYWORD(ATTRIBUTE, "sequence"); }
    "static" { KEYWORD(ATTRIBUTE, "static"); }
    "target" { KEYWORD(ATTRIBUTE, "target"); }
    "value" { KEYWORD(ATTRIBUTE, "value"); }
    "volatile" { KEYWORD(ATTRIBUTE, "volatile"); }
    "intent" { KEYWORD(ATTRIBUTE_WITH, "intent"); }
    "bind" { KEYWORD(ATTRIBUTE_WITH, "bind"); }
    "parameter" { KEYWORD(PARAMETER, "parameter"); }
    "pointer" _ / "(" { KEYWORD(CRAY_POINTER, NULL); }
    "implicit" { KEYWORD(IMPLICIT, NULL); }
    "implicit" _ "none" { KEYWORD(IMPLICIT_NONE, NULL); }
    "common" { KEYWORD(COMMON, ""); }
    "namelist" { KEYWORD(NAMELIST, NULL); }
    "equivalence" { KEYWORD(EQUIVALENCE, NULL); }
    "data" { KEYWORD(DATA, NULL); }
    "use" { KEYWORD(USE, NULL); }
    "import" { KEYWORD(IMPORT, NULL); }
    "format" { KEYWORD(FORMAT, NULL); }
    "interface" { KEYWORD(INTERFACE, "interface"); }
    "abstract" _ "interface" { KEYWORD(ABSTRACT_INTERFACE, "interface"); }
    "generic" { KEYWORD(GENERIC, "generic"); }
    "final" { KEYWORD(BINDING, "final"); }
    "enum" { KEYWORD(ENUM, "enum"); }
    "enumerator" { KEYWORD(ENUMERATOR, NULL); }
    "structure" { KEYWORD(STRUCTURE, "structure"); }
    "union" { KEYWORD(UNION, "union"); }
    "map" { KEYWORD(MAP, "map"); }

    "if" { KEYWORD(IF, "if"); }
    "else" { KEYWORD(ELSE, "if"); }
    "else" _ "if" _ / "(" { KEYWORD(ELSE_IF, "if"); }
    "where" { KEYWORD(WHERE, "where"); }
    "else" _ "where" { KEYWORD(ELSE_WHERE, "where"); }
    "do" { KEYWORD(DO, "do"); }
    "forall" { KEYWORD(FORALL, "forall"); }
    "select" _ "case" { KEYWORD(SELECT_CASE, "case"); }
    "select" _ "type" { KEYWORD(SELECT_TYPE, "type"); }
    "select" _ "rank" { KEYWORD(SELECT_TYPE, "rank"); }
    "case" { KEYWORD(CASE, "case"); }
    "rank" { KEYWORD(CASE, "rank"); }
    ("case" | "class" | "rank") _ "default" { KEYWORD(DEFAULT, "default"); }
    "type" _ "is" _ / "(" { KEYWORD(GUARD, "type is"); }
    "class" _ "is" _ / "(" { KEYWORD(GUARD, "class is"); }
    "associate" { KEYWORD(ASSOCIATE, "associate"); }
    "block" { KEYWORD(BLOCK, "block"); }
    "critical" { KEYWORD(BLOCK, "critical"); }
    "change" _ "team" { KEYWORD(BLOCK, "change team"); }

    "call" { KEYWORD(CALL, NULL); }
    "continue" { KEYWORD(CONTINUE, NULL); }
    "go" _ "to" { KEYWORD(GOTO, NULL); }
    "assign" { KEYWORD(ASSIGN, NULL); }
    "exit" { KEYWORD(EXIT, NULL); }
    "cycle" { KEYWORD(CYCLE, NULL); }
    "return" { KEYWORD(RETURN, NULL); }
    "stop" { KEYWORD(STOP, "stop"); }
    "error" _ "stop" { KEYWORD(STOP, "error stop"); }
    "fail" _ "image" { KEYWORD(STOP, "fail image"); }
    "pause" { KEYWORD(PAUSE, "pause"); }
    "allocate" { KEYWORD(ALLOCATION, "allocate"); }
    "deallocate" { KEYWORD(ALLOCATION, "deallocate"); }
    "nullify" { KEYWORD(ALLOCATION, "nullify"); }
    "sync" _ ("all" | "images" | "memory" | "team") { KEYWORD(OTHER, "sync"); }
    "lock" { KEYWORD(OTHER, "lock"); }
    "unlock" { KEYWORD(OTHER, "unlock"); }
    "event" _ ("post" | "wait") { KEYWORD(OTHER, "event"); }
    "form" _ "team" { KEYWORD(OTHER, "form team"); }

    "read" _ / "(" { KEYWORD(IO, "read"); }
    "read" { KEYWORD(IO_FORMAT, "read"); }
    "write" { KEYWORD(IO, "write"); }
    "print" { KEYWORD(IO_FORMAT, "write"); }
    "type" _ / [*0-9'] { KEYWORD(IO_FORMAT, "write"); }
    "open" { KEYWORD(IO, "open"); }
    "close" { KEYWORD(IO, "close"); }
    "inquire" { KEYWORD(IO, "inquire"); }
    "wait" { KEYWORD(IO, "wait"); }
    "rewind" { KEYWORD(IO_UNIT, "rewind"); }
    "backspace" { KEYWORD(IO_UNIT, "backspace"); }
    "end" _ "file" { KEYWORD(IO_UNIT, "endfile"); }
    "flush" { KEYWORD(IO_UNIT, "flush"); }

    * { scanner->at = begin; return (Keyword){0, NULL}; }
    */
}
