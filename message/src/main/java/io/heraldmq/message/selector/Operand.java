package io.heraldmq.message.selector;

/** An expression with its place in the text, so that a use that makes no sense can be refused. */
record Operand(Expression expression, int offset) {
  Expression asCondition() throws InvalidSelectorException {
    if (expression instanceof Identifier identifier) {
      return identifier.asCondition();
    }
    if (expression instanceof Condition
        || (expression instanceof Constant constant
            && (constant.value() == null || constant.value() instanceof Boolean))) {
      return expression;
    }
    throw refusal("expected a condition but found a value");
  }

  Expression asEquatable() throws InvalidSelectorException {
    if (expression instanceof Constant constant && constant.value() == null) {
      throw refusal("NULL cannot be compared; use IS NULL or IS NOT NULL");
    }
    return expression;
  }

  Expression asOrdered() throws InvalidSelectorException {
    if (expression instanceof Condition
        || (expression instanceof Constant constant && !(constant.value() instanceof Number))) {
      throw refusal("only numbers can be compared with <, <=, >, >= or BETWEEN");
    }
    return expression;
  }

  Expression asIdentifier() throws InvalidSelectorException {
    if (expression instanceof Identifier) {
      return expression;
    }
    throw refusal("IN needs the name of a property or header on its left");
  }

  InvalidSelectorException refusal(String cause) {
    return new InvalidSelectorException(cause, offset);
  }
}
