// The syntax of PbML.
//
// Nearly every choice here is made on the next token, for which ANTLR writes a plain `switch`; the rest need only a few
// more. The labels are what compiler/syntax reads, as no parse tree is built. After an error, parsing goes on behind
// the innermost `condition`, `statement` or `declaration`.
parser grammar PbmlParser;

options { tokenVocab = PbmlLexer; }

file : declaration* EOF;

// Declarations

// One rule serves files, classes, states, structs and libraries, so that a declaration in the wrong place can be told
// where it belongs. A class may be called `remembered`, `unlisted` or `view`, so `??` reads such a word as a type
// wherever it can be one.
declaration
    : isEvent=event
    | (mark=visibility remembered='remembered'?? unlisted='unlisted'??)?
      ( isState=stateDeclaration
      | isDevice=device
      | isStat=stats
      | isCommand=command
      | isFunction=function
      | isAttributes=attributes
      )
    | mark=visibility (revealed=name | revealedClass='class') ';'
    | isClass=classDeclaration
    | isEnum=enumDeclaration
    | isConst=constDeclaration
    | isOption=optionDeclaration
    | isHook=hook
    | isListener=listener
    | isWhen=whenMember
    | isEffect=effect
    | isTest=test
    | isUpgrade=upgrade
    | ';'
    ;

members : '{' items+=declaration* '}';

classDeclaration
    : ('class' | 'behavior') id=name former=rename? ('implements' bases+=name (',' bases+=name)* ','?)? body=members
    | 'struct' id=name former=rename? body=members
    | 'library' id=name body=members
    ;

enumDeclaration
    : 'enum' id=name former=rename?
      ('{' (values+=enumerator (',' values+=enumerator)* ','?)? '}' | 'from' table=STRING_LITERAL ';')
    ;
enumerator : id=name former=rename?;
rename : 'was' id=name;

constDeclaration : 'const' valueType=type id=name '=' value=expression ';';
optionDeclaration : 'option' valueType=type id=name ('from' low=expression 'to' high=expression)? '=' value=expression ';';
event : 'event' id=name signature=parameters ';';
test : 'test' title=STRING_LITERAL given=settings? body=block;
settings : '(' (ids+=name ':' items+=expression (',' ids+=name ':' items+=expression)* ','?)? ')';
upgrade : 'upgrade' title=STRING_LITERAL body=block;

visibility : 'public' ('when' guard=condition)? | 'hidden';

attributes : valueType=memberType items+=variable (',' items+=variable)* ','? ';';
stats : 'stat' valueType=type? items+=variable (',' items+=variable)* ','? ';';
variable : id=name former=rename? ('=' value=expression)?;
device : 'device' deviceType=name id=name former=rename? values=fields? ';';

function : view='view'?? ('void' | result=memberType)? rest=routine;
command : 'preview'? 'command' rest=routine;
routine
    : id=name former=rename? signature=parameters guard=commandGuard?
      ('handles' phase=stepWord ('.' sub=stepWord)?)? (body=block | ';')
    ;
commandGuard : 'when' '(' value=expression (',' reason=expression)? ')';
parameters : '(' (items+=parameter (',' items+=parameter)* ','?)? ')';
parameter
    : valueType=type id=name ('from' low=expression 'to' high=expression)?
      ('in' domain=expression ('..' domainEnd=expression)?)?
      ('count' leastCount=expression ('to' mostCount=expression)?)?
      ('=' value=expression)?
    ;

hook : ('enter' | 'exit') body=block;
listener : 'on' id=name signature=parameters ('when' guard=condition)? instead='instead'? survives='survives'? body=block;
whenMember : 'when' guard=condition body=block;
stateDeclaration : 'initial'? 'state' id=name former=rename? ('when' guard=condition)? body=members;

effect
    : 'effect' first=name ('.' second=name)? ('[' key=expression ']')?
      op=('=' | '+=' | '-=') amount=expression percent='percent'? ('layer' layer=expression)?
      ('range' range=name | 'to' to=name)? ('for' '(' each=iteration ')')? ('when' guard=condition)? survives='survives'? ';'
    ;

// Types

type : (simple=primitive | named=name ('<' key=type ',' item=type '>')?) (lists+='[' ']')*;

// A word that starts a kind of member does not start a type there.
memberType : (simple=primitive | named=plainName ('<' key=type ',' item=type '>')?) (lists+='[' ']')*;

// Without maps, whose `<` would read as a comparison.
testedType : (simple=primitive | named=name) (lists+='[' ']')*;

primitive : 'int' | 'float' | 'boolean' | 'string' | 'object';

// Statements

block : '{' items+=statement* '}';
condition : '(' value=expression ')';

statement
    : isBlock=block
    | isIf=ifStatement
    | isWhile=whileStatement
    | isFor=forStatement
    | isSwitch=switchStatement
    | isWrite=write ';'
    | isEmit=emit ';'
    | isAsk=ask ';'
    | isAction=action ';'
    | isLocals=declareLocals ';'
    | isSimple=simpleStatement ';'
    | ';'
    ;

ifStatement
    : 'if' guards+=condition bodies+=statement
      (ELSE_BEFORE_IF 'if' guards+=condition bodies+=statement)*
      ('else' otherwise=statement)?
    ;

whileStatement : 'while' guard=condition body=statement;

forStatement
    : 'for' '(' ( each=iteration
                | (declared=declareLocals | starts+=simpleStatement (',' starts+=simpleStatement)*)? ';'
                  guard=expression? ';'
                  (steps+=simpleStatement (',' steps+=simpleStatement)*)?
                ) ')' body=statement
    ;

iteration : first=name (',' second=name)? 'in' source=expression ('..' rangeEnd=expression)?;

switchStatement : 'switch' subject=condition '{' cases+=switchCase* '}';
switchCase : ('case' values+=expression (',' values+=expression)* ','? | 'default') colon=':' items+=statement*;

write
    : 'set' target=operand word='to' value=expression
    | ('inc' | 'dec') target=operand word=('by' | 'to') value=expression
    | 'add' value=expression word='to' target=operand
    | 'remove' value=expression word='from' target=operand
    ;

emit : 'emit' id=name values=arguments ('to' to=expression | 'range' range=name)?;

ask : 'ask' player=expression 'to' question=operand;

action
    : 'break'
    | 'continue'
    | 'return' value=expression?
    | ('assert' | 'require') value=expression (',' message=expression)?
    | 'destroy' value=expression
    | 'vote' ballot=('again' | 'follow' | 'done')
    | 'goto' goal=name
    ;

simpleStatement
    : target=operand (op=('=' | '+=' | '-=' | OTHER_ASSIGN) value=expression | op=('++' | '--'))?
    | op=('++' | '--') target=operand
    ;

declareLocals : ('var' | valueType=type) items+=local (',' items+=local)*;
local : id=name ('=' value=expression)?;

// Expressions

// A flat list, so that its length costs no recursion. compiler/syntax groups it, from the loosest binding to the
// tightest:   ?:   ||   &&   |   ^   &   == !=   < <= > >= is as   << >>   + -   * / %
expression : first=operand rest+=operation*;

operation
    : ('||' | '&&' | '|' | '^' | '&' | '==' | '!=' | '<' | '<=' | '>=' | '<<' | '+' | '-' | '*' | '/' | '%') right=operand
    | '>' shift='>'? right=operand
    | ('is' | 'as') tested=testedType
    | '?' whenTrue=expression ':' right=operand
    ;

operand
    : prefixes+=prefix*
      ( id=name (('::' scoped=name)? call=arguments? | values=fields)
      | literal=(INT_LITERAL | FLOAT_LITERAL | STRING_LITERAL | 'true' | 'false' | 'null' | 'self' | 'world' | 'object')
      | text=interpolation
      | '(' inner=expression closing=')'
      | list=collection
      | 'new' created=name values=fields
      )
      suffixes+=suffix*
    ;

prefix : '-' | '+' | '!' | '~';
suffix : '.' id=name call=arguments? | '[' index=expression ']';
arguments : '(' (items+=expression (',' items+=expression)* ','?)? ')';
fields : '{' (ids+=name ':' items+=expression (',' ids+=name ':' items+=expression)* ','?)? '}';

interpolation
    : pieces+=STRING_HEAD items+=expression '}' (pieces+=STRING_MIDDLE items+=expression '}')* pieces+=STRING_TAIL
    ;

collection
    : '[' ( colon=':'
          | items+=expression
            ( (',' items+=expression)* ','?
            | colon=':' values+=expression ((',' items+=expression ':' values+=expression)* ','? | loops=comprehension)
            | loops=comprehension
            )
          )? ']'
    ;

comprehension : clauses+=forClause+ ('order' 'by' sortKeys+=expression (',' sortKeys+=expression)*)?;
forClause : 'for' each=iteration ('if' filter=expression)?;

// Names

name
    : IDENTIFIER | 'add' | 'again' | 'by' | 'done' | 'enter' | 'event' | 'exit' | 'follow' | 'from' | 'handles'
    | 'library' | 'map' | 'order' | 'percent' | 'range' | 'remove' | 'survives' | 'test' | 'to' | 'was' | 'when'
    | 'ask' | 'count' | 'instead' | 'layer' | 'option' | 'remembered' | 'unlisted' | 'upgrade' | 'view'
    | 'command' | 'device' | 'effect' | 'hidden' | 'initial' | 'on' | 'preview' | 'public' | 'stat' | 'state'
    ;

plainName
    : IDENTIFIER | 'add' | 'again' | 'by' | 'done' | 'enter' | 'event' | 'exit' | 'follow' | 'from' | 'handles'
    | 'library' | 'map' | 'order' | 'percent' | 'range' | 'remove' | 'survives' | 'test' | 'to' | 'was' | 'when'
    | 'ask' | 'count' | 'instead' | 'layer' | 'option' | 'remembered' | 'unlisted' | 'upgrade' | 'view'
    ;

// The phases file knows no reserved words.
stepWord
    : name | primitive | 'as' | 'assert' | 'behavior' | 'break' | 'case' | 'class' | 'const' | 'continue' | 'dec'
    | 'default' | 'destroy' | 'else' | 'emit' | 'enum' | 'false' | 'for' | 'goto' | 'if' | 'implements' | 'in' | 'inc'
    | 'is' | 'new' | 'null' | 'require' | 'return' | 'self' | 'set' | 'struct' | 'switch' | 'true' | 'var' | 'void'
    | 'vote' | 'while' | 'world'
    ;
