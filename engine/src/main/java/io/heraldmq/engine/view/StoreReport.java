package io.heraldmq.engine.view;

import io.heraldmq.store.Damage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a look at a stopped store found.
 *
 * @param intactMessages counted once for each holder, without the event history and traces
 * @param doubt what follows from changes that are missing, if any are
 * @param refusal why a broker would not run on the store, if it would not
 * @param strays intact messages of which nothing says whether, or where, they still wait
 */
public record StoreReport(
    String folder,
    long intactMessages,
    List<Damage> damage,
    List<Loss> losses,
    @Nullable String doubt,
    @Nullable String refusal,
    long strays,
    List<String> remarks) {

  /**
   * Messages in a row that cannot be read.
   *
   * @param holder a queue or subscription, or whatever else had them
   * @param unplaced whether it is their index that is damaged, so that they may be among the strays
   * @param after the ID of the intact message before them, of the same priority
   * @param before the ID of the one that follows them
   */
  public record Loss(
      String holder,
      int priority,
      long count,
      String file,
      long offset,
      boolean unplaced,
      @Nullable String after,
      @Nullable String before) {}
}
