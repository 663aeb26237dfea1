; What the JavaScript and TypeScript grammars share.
(program (_) @statement)
(import_statement (import_clause)) @import
(export_statement (export_clause)) @import
((export_statement (export_clause (export_specifier alias: (_)) @statement)) @_list (#not-match? @_list "\\bfrom\\s*[\"']"))
[(import_clause (identifier) @name) (namespace_import (identifier) @name)]
[(import_specifier name: (_) @name !alias) (import_specifier alias: (_) @name)]
[(export_specifier name: (_) @name !alias) (export_specifier alias: (_) @name)]
(comment) @ignored

(function_declaration name: (_) @name body: (_) @deferred)
(generator_function_declaration name: (_) @name body: (_) @deferred)
(class_declaration name: (_) @name)
(variable_declarator name: (_) @name)
(export_statement "default" @name)
[(arrow_function) (function_expression) (generator_function) (formal_parameters)] @deferred
(method_definition body: (_) @deferred)

; These calls neither run nor keep what they are given.
((call_expression function: (_) @_callee) @effect
  (#not-match? @_callee "^(Symbol(\\.for)?|Object\\.freeze|(React\\.)?(memo|forwardRef|lazy|createContext)|defineComponent)$"))
((new_expression constructor: (_) @_type) @effect (#not-match? @_type "^(Weak)?(Map|Set)$"))
[(assignment_expression) (augmented_assignment_expression) (throw_statement)] @effect
; A decorator may keep its class.
((program (_) @effect) (#match? @effect "^(@|(export\\s+)?(default\\s+)?(abstract\\s+)?class\\b[^]*\\n\\s*@\\w)"))

((call_expression function: (identifier) @lookup) (#eq? @lookup "eval"))
