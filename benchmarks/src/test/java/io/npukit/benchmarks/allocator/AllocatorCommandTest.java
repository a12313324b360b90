package io.npukit.benchmarks.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.GangPlacement;
import io.npukit.allocator.Placement;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class AllocatorCommandTest {
  @Test
  void theBuildGivesJmhEveryBenchmark() throws IOException {
    try (InputStream list = AllocatorCommand.class.getResourceAsStream("/META-INF/BenchmarkList")) {
      assertThat(new String(list.readAllBytes(), StandardCharsets.UTF_8))
          .contains(
              "PlaceBenchmark_place_jmhTest",
              "RankBenchmark_rank_jmhTest",
              "GangBenchmark_gang_jmhTest");
    }
  }

  @Test
  void theBenchmarksTimeWorkThatSucceeds() {
    PlaceBenchmark place = new PlaceBenchmark();
    place.machine = "A2-16";
    place.prepare();
    RankBenchmark rank = new RankBenchmark();
    rank.nodes = 1000;
    rank.prepare();
    GangBenchmark gang = new GangBenchmark();
    gang.machine = "A3-16";
    gang.nodes = 10_000;
    gang.prepare();

    assertThat(place.place()).isInstanceOf(Placement.Placed.class);
    assertThat(rank.rank()).hasSizeGreaterThan(500);
    assertThat(((GangPlacement.Placed) gang.gang()).pods()).hasSize(1000);
  }

  @Test
  void theTableShowsMissedTargetsAndGrowth() {
    String table =
        Timing.table(
            List.of(
                new Timing("place", "compact", "910-8", 1, 201, 3),
                new Timing("rank", "vendor", "mixed", 1000, 50_000, 3),
                new Timing("rank", "vendor", "mixed", 10_000, 600_000, 3)));

    assertThat(table)
        .contains("| 201 ns | 3 ns | MISSED 200 ns |", "| under 1.000 ms | 12.0 times |");
  }

  @Test
  void anUnknownOperationListsTheKnownOnes() {
    StringWriter errors = new StringWriter();

    assertThat(
            new CommandLine(new AllocatorCommand()).setErr(new PrintWriter(errors)).execute("sort"))
        .isEqualTo(2);
    assertThat(errors.toString()).startsWith("The operations are [place, rank, gang], got [sort]");
  }
}
