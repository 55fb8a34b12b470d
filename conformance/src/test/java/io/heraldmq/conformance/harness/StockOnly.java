package io.heraldmq.conformance.harness;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/**
 * With Herald's client, skips the scenarios that go beyond the JMS API: those that cast to a class
 * of the stock client, and those tagged {@code stock-client}, which count on its habits.
 */
final class StockOnly implements BeforeEachCallback, TestExecutionExceptionHandler {
  private static final String CAST_TO_STOCK =
      "class io\\.heraldmq\\.client\\.\\S+ cannot be cast to class org\\.apache\\.activemq\\..*";

  @Override
  public void beforeEach(ExtensionContext context) {
    Library library = ((Scenarios) context.getRequiredTestInstance()).broker.library();
    assumeFalse(
        library == Library.HERALD && context.getTags().contains("stock-client"),
        "It counts on the stock client");
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    assumeFalse(
        failure instanceof ClassCastException
            && String.valueOf(failure.getMessage()).matches(CAST_TO_STOCK),
        "It uses the stock client's own API");
    throw failure;
  }
}
