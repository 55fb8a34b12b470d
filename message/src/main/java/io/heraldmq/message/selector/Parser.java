package io.heraldmq.message.selector;

import io.heraldmq.message.selector.Token.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Builds the expression of one selector by precedence climbing. */
final class Parser {
  // These two bound the stack that parsing and evaluation take.
  private static final int MAX_NESTING = 128;
  private static final int MAX_COMPARISONS_IN_A_ROW = 4;

  // Precedences, loosest first. NOT lies between AND and EQUALITY.
  private static final int NO_OPERATOR = 0;
  private static final int OR = 1;
  private static final int AND = 2;
  private static final int EQUALITY = 3;
  private static final int ORDER = 4;
  private static final int SUM = 5;
  private static final int PRODUCT = 6;
  private static final int SIGN = 7;

  private final Lexer lexer;
  private final boolean convertStrings;
  private Token token;
  private int nesting;

  Parser(Lexer lexer, boolean convertStrings) throws InvalidSelectorException {
    this.lexer = lexer;
    this.convertStrings = convertStrings;
    token = lexer.next();
  }

  Expression selector() throws InvalidSelectorException {
    Operand whole = expression(OR);
    if (token.kind() != Kind.END) {
      throw expected("an operator");
    }
    return whole.asCondition();
  }

  /** Reads on for as long as the operators bind at least this tightly. */
  private Operand expression(int loosest) throws InvalidSelectorException {
    int offset = token.offset();
    Operand left = new Operand(term(), offset);
    int comparisons = 0;
    for (int level = precedence(); level >= loosest; level = precedence()) {
      if ((level == EQUALITY || level == ORDER) && ++comparisons > MAX_COMPARISONS_IN_A_ROW) {
        throw token.refusal("more than " + MAX_COMPARISONS_IN_A_ROW + " comparisons in a row");
      }
      Expression combined =
          switch (level) {
            case OR, AND -> junction(left, level);
            case EQUALITY -> equality(left);
            case ORDER -> order(left);
            default -> arithmetic(left, level);
          };
      left = new Operand(combined, offset);
    }
    return left;
  }

  private int precedence() {
    if (token.kind() != Kind.SYMBOL) {
      return NO_OPERATOR;
    }
    return switch (token.text()) {
      case "OR" -> OR;
      case "AND" -> AND;
      case "=", "<>", "IS" -> EQUALITY;
      case "<", "<=", ">", ">=", "NOT", "LIKE", "IN", "BETWEEN" -> ORDER;
      case "+", "-" -> SUM;
      case "*", "/", "%" -> PRODUCT;
      default -> NO_OPERATOR;
    };
  }

  private Expression junction(Operand first, int level) throws InvalidSelectorException {
    List<Expression> operands = new ArrayList<>(List.of(first.asCondition()));
    while (accept(level == OR ? "OR" : "AND")) {
      operands.add(expression(level + 1).asCondition());
    }
    return new Junction(level == OR, List.copyOf(operands));
  }

  private Expression arithmetic(Operand first, int level) throws InvalidSelectorException {
    List<Arithmetic.Step> steps = new ArrayList<>();
    while (precedence() == level) {
      steps.add(new Arithmetic.Step(take().text().charAt(0), expression(level + 1).expression()));
    }
    return new Arithmetic(first.expression(), List.copyOf(steps));
  }

  private Expression equality(Operand left) throws InvalidSelectorException {
    if (accept("IS")) {
      boolean negated = accept("NOT");
      require("NULL");
      Expression operand = left.expression();
      return negatedIf(negated, evaluation -> operand.evaluate(evaluation) == null);
    }
    boolean negated = take().is("<>");
    return negatedIf(
        negated,
        new Comparison(
            left.asEquatable(), Relation.EQUAL, expression(ORDER).asEquatable(), convertStrings));
  }

  private Expression order(Operand left) throws InvalidSelectorException {
    boolean negated = accept("NOT");
    if (accept("LIKE")) {
      return negatedIf(negated, new Like(left.expression(), string(), escape()));
    }
    if (accept("IN")) {
      return negatedIf(negated, in(left.asIdentifier()));
    }
    if (accept("BETWEEN")) {
      Expression operand = left.asOrdered();
      Expression low = expression(SUM).asOrdered();
      require("AND");
      return new Between(operand, negated, low, expression(SUM).asOrdered(), convertStrings);
    }
    if (negated) {
      throw expected("LIKE, IN or BETWEEN");
    }
    Relation relation =
        switch (take().text()) {
          case "<" -> Relation.LESS;
          case "<=" -> Relation.LESS_OR_EQUAL;
          case ">" -> Relation.GREATER;
          default -> Relation.GREATER_OR_EQUAL;
        };
    return new Comparison(left.asOrdered(), relation, expression(SUM).asOrdered(), convertStrings);
  }

  private int escape() throws InvalidSelectorException {
    if (!accept("ESCAPE")) {
      return Like.NO_ESCAPE;
    }
    Token literal = token;
    String escape = string();
    if (escape.codePointCount(0, escape.length()) != 1) {
      throw literal.refusal("ESCAPE takes exactly one character");
    }
    return escape.codePointAt(0);
  }

  private Condition in(Expression operand) throws InvalidSelectorException {
    Set<String> choices = new HashSet<>();
    require("(");
    do {
      choices.add(string());
    } while (accept(","));
    require(")");
    return evaluation ->
        operand.evaluate(evaluation) instanceof String text ? choices.contains(text) : null;
  }

  private Expression term() throws InvalidSelectorException {
    Token first = take();
    return switch (first.kind()) {
      case STRING -> new Constant(first.text());
      case INTEGER -> new Constant(first.toLong(""));
      case DECIMAL -> new Constant(first.toDecimal());
      case NAME -> token.is("(") ? call(first) : new Identifier(first.text());
      case SYMBOL, END -> termStartingWith(first);
    };
  }

  private Expression termStartingWith(Token symbol) throws InvalidSelectorException {
    return switch (symbol.text()) {
      case "TRUE" -> new Constant(true);
      case "FALSE" -> new Constant(false);
      case "NULL" -> new Constant(null);
      case "NOT" -> Condition.not(nested(symbol, EQUALITY).asCondition());
      case "+" -> nested(symbol, SIGN).expression();
      case "-" ->
          token.kind() == Kind.INTEGER
              ? new Constant(take().toLong("-"))
              : Arithmetic.negate(nested(symbol, SIGN).expression());
      case "(" -> {
        Expression inner = nested(symbol, OR).expression();
        require(")");
        yield inner;
      }
      case "XPATH", "XQUERY" ->
          throw symbol.refusal(symbol.text() + " selectors are not supported");
      default -> throw symbol.refusal("expected a value but found " + symbol.description());
    };
  }

  private Expression call(Token name) throws InvalidSelectorException {
    List<Operand> arguments = new ArrayList<>();
    require("(");
    do {
      arguments.add(nested(name, OR));
    } while (accept(","));
    require(")");
    return Functions.call(name, arguments);
  }

  private Operand nested(Token opener, int loosest) throws InvalidSelectorException {
    if (++nesting > MAX_NESTING) {
      throw opener.refusal("nested more than " + MAX_NESTING + " deep");
    }
    Operand inner = expression(loosest);
    nesting--;
    return inner;
  }

  private static Condition negatedIf(boolean negated, Condition condition) {
    return negated ? Condition.not(condition) : condition;
  }

  private String string() throws InvalidSelectorException {
    if (token.kind() != Kind.STRING) {
      throw expected("a string");
    }
    return take().text();
  }

  private void require(String symbol) throws InvalidSelectorException {
    if (!accept(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  private boolean accept(String symbol) throws InvalidSelectorException {
    boolean found = token.is(symbol);
    if (found) {
      take();
    }
    return found;
  }

  private Token take() throws InvalidSelectorException {
    Token taken = token;
    token = lexer.next();
    return taken;
  }

  private InvalidSelectorException expected(String what) {
    return token.refusal("expected " + what + " but found " + token.description());
  }
}
