package io.npukit.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.npukit.allocator.Placement.Placed;
import io.npukit.allocator.Placement.Refused;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VendorPolicyTest {
  /** A case made from the rules of the vendor's release 7.3; it lists every set they rate best. */
  record Case(
      String id,
      String machine,
      List<Integer> free,
      int request,
      List<List<Integer>> acceptable,
      boolean refused,
      String why) {
    @Override
    public String toString() {
      return id;
    }
  }

  static List<Case> cases() throws IOException {
    try (Reader reader =
        new InputStreamReader(
            VendorPolicyTest.class.getResourceAsStream("/placement-cases.json"),
            StandardCharsets.UTF_8)) {
      List<Case> cases = List.of(new Gson().fromJson(reader, Case[].class));
      assertThat(cases).hasSize(60);
      return cases;
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void takesTheLowestOfTheSetsThatTheVendorRatesBest(Case example) {
    Node node = Node.of(Machine.named(example.machine()), ChipSet.copyOf(example.free()));
    Placement placement = Policy.vendor().place(node, Request.of(example.request()));

    if (example.refused()) {
      assertThat(placement).as(example.why()).isInstanceOf(Refused.class);
    } else {
      // The acceptable sets are listed in ascending order.
      assertThat(((Placed) placement).chips())
          .as(example.why())
          .isEqualTo(ChipSet.copyOf(example.acceptable().get(0)));
    }
  }

  @Test
  void ignoresNetworkPortsAndNuma() {
    Machine machine = Machine.named("A2-8").withNumaNodes(Map.of(0, 0, 2, 0, 1, 1, 3, 1));
    Node node = Node.of(machine, machine.chips()).withNetworkUnhealthy(ChipSet.of(7));

    assertThat(((Placed) Policy.vendor().place(node, Request.of(2))).chips()).containsExactly(0, 1);
  }
}
