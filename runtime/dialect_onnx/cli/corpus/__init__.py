"""How `classify` gets through its inputs: units of work, their answers, and where those go."""
