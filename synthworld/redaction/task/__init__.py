"""Reading a redactor's answers, finding what they leave, and scoring that."""
