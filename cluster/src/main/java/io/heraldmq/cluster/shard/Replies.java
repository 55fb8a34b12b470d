package io.heraldmq.cluster.shard;

import io.heraldmq.openwire.ExceptionResponse;
import io.heraldmq.openwire.Reply;
import io.heraldmq.openwire.Response;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What several groups said to one question. */
record Replies(SortedMap<Integer, Reply> byGroup) {
  static final Reply SUCCESS = new Response(0);

  /** The first refusal, or else a plain success. */
  Reply outcome() {
    return byGroup.values().stream()
        .filter(ExceptionResponse.class::isInstance)
        .findFirst()
        .orElse(SUCCESS);
  }

  boolean succeeded() {
    return !(outcome() instanceof ExceptionResponse);
  }

  List<Integer> groupsWhere(Predicate<Reply> test) {
    return byGroup.keySet().stream().filter(group -> test.test(byGroup.get(group))).toList();
  }

  Replies without(Predicate<Reply> test) {
    var rest = new TreeMap<>(byGroup);
    rest.values().removeIf(test);
    return new Replies(rest);
  }
}
