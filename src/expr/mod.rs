//! Expressions: parsing, evaluation and the working that explains a result.
