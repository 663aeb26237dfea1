[(field_declaration) (constant_declaration) (local_variable_declaration)] @wrapper
[(annotation) (marker_annotation)] @decorator
((modifiers) @decorator (#not-match? @decorator "(^|\\s)(public|protected|private|static|final|abstract|default|synchronized)\\b"))
(formal_parameter) @entangled
