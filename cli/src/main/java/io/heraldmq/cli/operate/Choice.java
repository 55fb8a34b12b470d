package io.heraldmq.cli.operate;

import io.heraldmq.admin.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** The options that choose messages for a job. Every one that is given must hold. */
final class Choice {
  @Option(
      names = "--selector",
      paramLabel = "SELECTOR",
      description = "Only messages that match, as in \"region = 'north'\".")
  @Nullable String selector;

  @Option(names = "--id", paramLabel = "ID", description = "Only this message. May be repeated.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--max",
      paramLabel = "N",
      converter = Positive.class,
      description = "At most so many, from the front.")
  private @Nullable Long max;

  boolean isEverything() {
    return selector == null && isOnlySelector();
  }

  boolean isOnlySelector() {
    return ids.isEmpty() && max == null;
  }

  boolean hasIds() {
    return !ids.isEmpty();
  }

  ObjectNode json() {
    ObjectNode json = Json.object();
    if (selector != null) {
      json.put("selector", selector);
    }
    if (hasIds()) {
      ids.forEach(json.putArray("ids")::add);
    }
    return max == null ? json : json.put("max", max);
  }

  /** Which of so many messages it means. */
  String among(long total) {
    if (isEverything()) {
      return total == 1 ? "the 1 message" : "all " + Words.count(total, "message");
    }
    long most = Math.min(hasIds() ? ids.size() : total, max == null ? total : max);
    return "up to "
        + Words.count(Math.min(most, total), "message")
        + (selector == null ? "" : " matching " + selector);
  }
}
