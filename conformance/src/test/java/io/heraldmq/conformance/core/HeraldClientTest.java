package io.heraldmq.conformance.core;

import io.heraldmq.conformance.harness.Library;
import org.junit.jupiter.api.Nested;

/** Core scenarios once more, with Herald's client. {@code -Dclient=herald} runs all with it. */
class HeraldClientTest {
  @Nested
  class Acknowledgements extends AcknowledgementTest {
    Acknowledgements() {
      broker.library(Library.HERALD);
    }
  }

  @Nested
  class DeadLetters extends DeadLetterTest {
    DeadLetters() {
      broker.library(Library.HERALD);
    }
  }

  @Nested
  class Failovers extends FailoverTest {
    Failovers() {
      broker.library(Library.HERALD);
    }
  }

  @Nested
  class Messages extends MessageTest {
    Messages() {
      broker.library(Library.HERALD);
    }
  }

  @Nested
  class Queues extends QueueTest {
    Queues() {
      broker.library(Library.HERALD);
    }
  }

  @Nested
  class Topics extends TopicTest {
    Topics() {
      broker.library(Library.HERALD);
    }
  }

  @Nested
  class Branches extends XaTest {
    Branches() {
      broker.library(Library.HERALD);
    }
  }
}
