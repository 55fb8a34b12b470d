package io.heraldmq.openwire;

import static io.heraldmq.openwire.Frames.agreement;
import static io.heraldmq.openwire.Frames.message;
import static io.heraldmq.openwire.Frames.read;
import static io.heraldmq.openwire.Frames.send;
import static io.heraldmq.openwire.Frames.stockFormat;
import static io.heraldmq.openwire.Frames.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.message.TransactionId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.activemq.openwire.OpenWireFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StockCompatibilityTest {
  static List<Agreement> agreements() {
    List<Agreement> all = new ArrayList<>();
    for (int version = 1; version <= Offer.LATEST_VERSION; version++) {
      for (boolean tight : List.of(false, true)) {
        // Each run has some hundreds of distinct IDs, so the cache wraps around.
        for (int cacheSlots : List.of(0, 200)) {
          all.add(agreement(version, tight, cacheSlots, false));
          all.add(agreement(version, tight, cacheSlots, true));
        }
      }
    }
    return all;
  }

  @ParameterizedTest
  @MethodSource("agreements")
  void everyCommandMeansTheSameToTheStockClientInBothDirections(Agreement agreement)
      throws Exception {
    var herald = new Codec(agreement);
    OpenWireFormat stock = stockFormat(agreement);
    OpenWireFormat witness = stockFormat(agreement);
    // The newest version has every field, so equal frames mean equal fields, defaults included.
    OpenWireFormat allFields =
        stockFormat(agreement(Offer.LATEST_VERSION, false, 0, agreement.stackTraces()));
    var generator = new CommandGenerator(agreement.hashCode(), agreement.version());

    for (int round = 0; round < 12; round++) {
      for (Command command : generator.oneOfEach()) {
        String name = command.getClass().getSimpleName();
        byte[] stockFrame = write(stock, StockStructures.of(command));
        byte[] expected = write(allFields, read(witness, stockFrame));

        Command heard = read(herald, stockFrame);
        assertThat(write(allFields, StockStructures.of(heard)))
            .as("%s read", name)
            .isEqualTo(expected);
        assertThat(write(allFields, read(stock, write(herald, command))))
            .as("%s written", name)
            .isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stackTracesAreSkippedAndCausesKept(boolean tight) throws Exception {
    Agreement agreement = agreement(12, tight, 0, true);
    // These lengths need each of the three forms of the tight flag block's size.
    for (int lines : List.of(3, 200, 1024)) {
      var thrown = new IllegalStateException("outer", new IOException("inner"));
      thrown.setStackTrace(
          Collections.nCopies(lines, new StackTraceElement("Shop", "buy", "Shop.java", 7))
              .toArray(StackTraceElement[]::new));
      byte[] frame =
          write(stockFormat(agreement), new org.apache.activemq.command.ExceptionResponse(thrown));

      assertThat(read(new Codec(agreement), frame))
          .isEqualTo(
              new ExceptionResponse(
                  0,
                  new Failure(
                      "java.lang.IllegalStateException",
                      "outer",
                      new Failure("java.io.IOException", "inner"))));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 200, 1000})
  void theStockClientReadsAnyNumberOfPreparedTransactions(int count) throws Exception {
    Agreement agreement = agreement(12, true, 0, false);
    var prepared =
        Collections.nCopies(count, new TransactionId.Xa(1, new byte[] {1}, new byte[] {2}));
    byte[] frame = write(new Codec(agreement), new DataArrayResponse(1, prepared));

    var response =
        (org.apache.activemq.command.DataArrayResponse) read(stockFormat(agreement), frame);
    assertThat(response.getData()).hasSize(count);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theStockClientReadsTheLongestString(boolean tight) throws Exception {
    Agreement agreement = agreement(12, tight, 0, false);
    String longest = "x".repeat(65_535);
    byte[] frame = write(new Codec(agreement), send(message().correlationId(longest)));

    var message = (org.apache.activemq.command.Message) read(stockFormat(agreement), frame);
    assertThat(message.getCorrelationId()).isEqualTo(longest);
  }
}
