package io.heraldmq.cluster.members;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
  @ParameterizedTest(name = "{0} nodes, {1} groups")
  @CsvSource({"3,1", "3,3", "4,3", "6,2", "9,3", "5,8", "7,64"})
  void copiesAndLeadersAreSpreadEvenly(int nodeCount, int groups) {
    List<String> nodes = nodes(nodeCount);
    var layout = new Layout(nodes, groups, 3);

    List<String> copies = new ArrayList<>();
    List<String> leaders = new ArrayList<>();
    for (int group = 0; group < groups; group++) {
      assertThat(layout.holdersOf(group))
          .hasSize(3)
          .doesNotHaveDuplicates()
          .contains(layout.leaderOf(group));
      copies.addAll(layout.holdersOf(group));
      leaders.add(layout.leaderOf(group));
    }
    for (String node : nodes) {
      assertThat(Collections.frequency(copies, node))
          .isBetween(3 * groups / nodeCount, 3 * groups / nodeCount + 1);
      assertThat(Collections.frequency(leaders, node)).isLessThanOrEqualTo(groups / nodeCount + 2);
    }
  }

  @Test
  void copiesMoveOnlyToANewNode() {
    for (int count = 3; count < 12; count++) {
      var before = new Layout(nodes(count), 8, 3);
      var after = new Layout(nodes(count + 1), 8, 3);
      for (int group = 0; group < 8; group++) {
        List<String> allowed = new ArrayList<>(before.holdersOf(group));
        allowed.add("node" + count);
        assertThat(after.holdersOf(group)).isSubsetOf(allowed);
      }
    }
  }

  private static List<String> nodes(int count) {
    return IntStream.range(0, count).mapToObj(number -> "node" + number).toList();
  }
}
