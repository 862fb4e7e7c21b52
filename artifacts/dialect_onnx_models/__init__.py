"""The bundled models, one folder each. Each model card states its own licence."""
