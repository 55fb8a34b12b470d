package io.heraldmq.engine;

import static io.heraldmq.store.simulation.NumberedMessages.message;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.view.StoreReport;
import io.heraldmq.store.Body;
import io.heraldmq.store.Placement;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.simulation.SimulatedDisk;
import io.heraldmq.store.simulation.SimulatedStore;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class StoredCatalogTest {
  @Test
  void anEntryThatMakesNoSenseIsDamageAndItsMessagesAreSaved() throws IOException {
    var disk = new SimulatedDisk(1);
    var run = new SimulatedStore(disk, StoreLimits.NONE, 1);
    run.store.put("queue/sound", new byte[] {1});
    run.store.put("queue/orders", new byte[] {-1});
    run.store.put("prepared/3", new byte[] {0, 1});
    run.store.put("subscription/four", new byte[0]);
    run.store.backlog(1).add(new Body(message(1, 10, true)), Placement.PLAIN, 0);
    run.store.backlog(2).add(new Body(message(2, 10, true)), Placement.PLAIN, 0);
    run.stop();
    var saved = new SimulatedDisk(2);

    StoreReport report = Salvage.save(disk, saved);

    assertThat(report.damage()).hasSize(3);
    assertThat(report.refusal()).endsWith("queue/orders");
    assertThat(report.strays()).isEqualTo(1);
    assertThat(Salvage.verify(saved).damage()).isEmpty();
    assertThat(Salvage.verify(saved).intactMessages()).isEqualTo(2);
  }
}
