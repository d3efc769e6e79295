// The tokens of PbML. Every character belongs to some token, so that the lexer never fails: the parser meets what is
// not PbML as a token, and compiler/syntax words the error.
lexer grammar PbmlLexer;

// compiler/syntax gives this type to an `else` that comes before an `if`. It lets the parser read a chain of any length
// in a loop; as a plain `ELSE`, the same text is read by recursion.
tokens { ELSE_BEFORE_IF }

// This stands for [\p{L}_] [\p{L}\p{M}\p{Nd}_]*. ANTLR takes 4 ms to load those sets, so beyond ASCII compiler/syntax
// shows the lexer each letter as U+00AA, and each mark or digit as U+0300. A rule that tells other ASCII letters or
// digits apart than those below do must be added to `kAsciiStandIns` there.
IDENTIFIER : [a-zA-Z_\u00aa] [a-zA-Z0-9_\u00aa\u0300]*;

INT_LITERAL : Digits | '0' [xX] [0-9a-fA-F] ('_'* [0-9a-fA-F])*;
FLOAT_LITERAL : Digits ('.' Digits Exponent? | Exponent);

// `"a {x} b {y} c"` is a head, x, `}`, a middle, y, `}` and a tail.
STRING_LITERAL : '"' StringText '"';
STRING_HEAD : '"' StringText '{' -> pushMode(IN_STRING), pushMode(DEFAULT_MODE);

OPEN_BRACE : '{' -> pushMode(DEFAULT_MODE);
CLOSE_BRACE : '}' -> popMode;
OPEN_PAREN : '(';
CLOSE_PAREN : ')';
OPEN_BRACKET : '[';
CLOSE_BRACKET : ']';
SEMICOLON : ';';
COMMA : ',';
DOT : '.';
DOTS : '..';
COLON : ':';
COLONS : '::';
QUESTION : '?';

OR : '||';
AND : '&&';
BAR : '|';
CARET : '^';
AMPERSAND : '&';
EQUAL : '==';
NOT_EQUAL : '!=';
LESS : '<';
LESS_EQUAL : '<=';
// `>>` is two of these, since it may close two map types.
GREATER : '>';
GREATER_EQUAL : '>=';
SHIFT_LEFT : '<<';
PLUS : '+';
MINUS : '-';
STAR : '*';
SLASH : '/';
MODULO : '%';
BANG : '!';
TILDE : '~';

ASSIGN : '=';
PLUS_ASSIGN : '+=';
MINUS_ASSIGN : '-=';
OTHER_ASSIGN : ([*/%&|^] | '<<' | '>>') '=';
INCREMENT : '++';
DECREMENT : '--';

LINE_COMMENT : '//' ~[\r\n]* -> channel(HIDDEN);
BLOCK_COMMENT : '/*' .*? ('*/' | EOF) -> channel(HIDDEN);
// With the spaces that arrive unseen in text pasted from a web page.
WHITESPACE : [ \t\r\n\f\u00a0\u202f\ufeff]+ -> skip;

// What is not PbML, in pieces that make for one good message each.
UNCLOSED_STRING : '"' StringText '\\'?;
FOREIGN_STRING
    : '\'' ~['\r\n]* '\''
    | '`' ~[`\r\n]* '`'
    | [\u201c-\u201e] (~["\u201c-\u201e\r\n]* ["\u201c-\u201e])?
    | [\u2018\u2019] (~['\u2018\u2019\r\n]* ['\u2018\u2019])?
    ;
FOREIGN_OPERATOR : '===' | '!==' | '~=' | '<>' | '**' | '->' | '=>' | ':=' | '>>>=' | '...';
HASH_COMMENT : '#' ~[\r\n]*;
BAD_NUMBER : Digits ('.' Digits)? [a-zA-Z_] [a-zA-Z0-9_]*;
STRAY : .;

fragment Digits : [0-9] ('_'* [0-9])*;
fragment Exponent : [eE] [+-]? [0-9]+;
fragment StringText : (~["{\\\r\n] | '\\u{' [0-9a-zA-Z]* '}'? | '\\' ~[\r\n])*;

mode IN_STRING;

STRING_MIDDLE : StringText '{' -> pushMode(DEFAULT_MODE);
STRING_TAIL : StringText '"' -> popMode;
UNCLOSED_TAIL : StringText (~["{\\] | '\\');

// No rule enters this mode: compiler/syntax looks each IDENTIFIER up among these words. Beside IDENTIFIER they would
// give the lexer a state for each of their prefixes, and each of those takes time to build.
mode WORDS;

// Reserved words.
AS : 'as';
ASSERT : 'assert';
BEHAVIOR : 'behavior';
BOOLEAN : 'boolean';
BREAK : 'break';
CASE : 'case';
CLASS : 'class';
CONST : 'const';
CONTINUE : 'continue';
DEC : 'dec';
DEFAULT : 'default';
DESTROY : 'destroy';
ELSE : 'else';
EMIT : 'emit';
ENUM : 'enum';
FALSE : 'false';
FLOAT : 'float';
FOR : 'for';
GOTO : 'goto';
IF : 'if';
IMPLEMENTS : 'implements';
IN : 'in';
INC : 'inc';
INT : 'int';
IS : 'is';
NEW : 'new';
NULL_WORD : 'null';
OBJECT : 'object';
REQUIRE : 'require';
RETURN : 'return';
SELF : 'self';
SET : 'set';
STRING : 'string';
STRUCT : 'struct';
SWITCH : 'switch';
TRUE : 'true';
VAR : 'var';
VOID : 'void';
VOTE : 'vote';
WHILE : 'while';
WORLD : 'world';

// Words that are special in one place and names everywhere else.
ADD : 'add';
AGAIN : 'again';
ASK : 'ask';
BY : 'by';
COMMAND : 'command';
COUNT : 'count';
DEVICE : 'device';
DONE : 'done';
EFFECT : 'effect';
ENTER : 'enter';
EVENT : 'event';
EXIT : 'exit';
FOLLOW : 'follow';
FROM : 'from';
HANDLES : 'handles';
HIDDEN_WORD : 'hidden';
INITIAL : 'initial';
INSTEAD : 'instead';
LAYER : 'layer';
LIBRARY : 'library';
MAP : 'map';
ON : 'on';
OPTION : 'option';
ORDER : 'order';
PERCENT : 'percent';
PREVIEW : 'preview';
PUBLIC : 'public';
RANGE : 'range';
REMEMBERED : 'remembered';
REMOVE : 'remove';
STAT : 'stat';
STATE : 'state';
SURVIVES : 'survives';
TEST : 'test';
TO : 'to';
UNLISTED : 'unlisted';
UPGRADE : 'upgrade';
VIEW : 'view';
WAS : 'was';
WHEN : 'when';
