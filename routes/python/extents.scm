[(decorated_definition) (expression_statement)] @wrapper
(decorator) @decorator
(block) @filler.pass
(module) @spaced

; The string after an assignment documents it.
(_ (expression_statement (assignment)) . (comment)? . (expression_statement . (string) .) @trailer)

((decorated_definition (decorator) @_decorator) @overload
  (#match? @_decorator "^@([\\w.]*\\boverload|\\w+\\.(setter|deleter|getter))\\b"))

; `a = b = 0` declares two names with one value.
(assignment right: (assignment) @entangled)
(assignment right: (assignment)) @entangled

((class_definition
  superclasses: (_) @_bases
  body: (block (expression_statement (assignment right: (call function: (_) @_auto)) @positional)))
  (#match? @_bases "Enum|Flag")
  (#not-match? @_bases "StrEnum")
  (#match? @_auto "auto$"))

; The constructor takes these fields in order.
((decorated_definition
  (decorator) @_decorator
  (class_definition body: (block (expression_statement (assignment type: (_)) @positional) (expression_statement (assignment type: (_))))))
  (#match? @_decorator "dataclass|attr|define|frozen")
  (#not-match? @_decorator "kw_only=True"))
((class_definition
  superclasses: (_) @_bases
  body: (block (expression_statement (assignment type: (_)) @positional) (expression_statement (assignment type: (_)))))
  (#match? @_bases "NamedTuple"))
