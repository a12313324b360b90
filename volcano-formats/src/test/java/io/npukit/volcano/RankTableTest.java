package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.volcano.PodConfiguration.Device;
import io.npukit.volcano.RankTable.Rank;
import io.npukit.volcano.RankTable.Server;
import io.npukit.volcano.RankTable.SuperPod;
import io.npukit.volcano.RankTable.Version;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankTableTest {
  @Test
  void aJobsTableIsInTheConfigMapThatTheVendorsTemplatesMount() {
    assertThat(RankTable.configMapName("resnet")).isEqualTo("rings-config-resnet");
  }

  @Test
  void anOldPodGivesThePlainTable() throws FormatException {
    RankTable table = RankTable.of(Map.of(0, PodConfiguration.parse(Recorded.OLD_CONFIGURATION)));

    assertThat(table.toJson())
        .isEqualTo(
            """
            {"status":"completed","server_list":[{"device":[\
            {"device_id":"0","device_ip":"192.168.0.200","rank_id":"0"},\
            {"device_id":"1","device_ip":"192.168.0.201","rank_id":"1"}],\
            "server_id":"127.0.0.10"}],"server_count":"1","version":"1.0"}\
            """);
  }

  @Test
  void onlyVersion12ShowsSuperDevicesAndSuperPods() throws FormatException {
    Map<Integer, PodConfiguration> pods = Map.of(0, pod("a", 9, 4));

    assertThat(RankTable.of(pods).toJson()).doesNotContain("super");
    assertThat(RankTable.ofSuperPods(pods, 1).toJson())
        .isEqualTo(
            """
            {"status":"completed","server_list":[{"device":[\
            {"device_id":"4","device_ip":"10.1.0.4","super_device_id":"104","rank_id":"0"}],\
            "server_id":"a","host_ip":"10.0.0.1"}],"server_count":"1","version":"1.2",\
            "super_pod_list":[{"super_pod_id":"0","server_list":[{"server_id":"a"}]}]}\
            """);
  }

  @Test
  void ranksFollowTheIndexAndDoNotClashWhenPodsDifferInSize() throws FormatException {
    RankTable table = RankTable.of(Map.of(1, pod("a", 0, 7), 0, pod("b", 0, 3, 2)));

    assertThat(table.servers()).map(Server::serverId).containsExactly("b", "a");
    assertThat(table.servers())
        .flatMap(Server::ranks)
        .map(rank -> rank.id() + " on " + rank.device().id())
        .containsExactly("0 on 2", "1 on 3", "2 on 7");
  }

  @Test
  void superPodsAreRunsOfPodsThatShareAPhysicalOne() throws FormatException {
    Map<Integer, PodConfiguration> pods =
        Map.of(0, pod("a", 9, 0), 1, pod("b", 9, 0), 2, pod("c", 5, 0));

    assertThat(RankTable.ofSuperPods(pods, 2).superPods())
        .containsExactly(new SuperPod("0", List.of("a", "b")), new SuperPod("1", List.of("c")));
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> RankTable.ofSuperPods(pods, 3))
        .withMessageContaining("physical super pods 9 and 5");
    assertThatIllegalArgumentException().isThrownBy(() -> RankTable.ofSuperPods(pods, 0));
  }

  @Test
  void aJobWithAGapOrAnEmptyPodGetsNoTable() {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> RankTable.of(Map.of(0, pod("a", 0, 0), 2, pod("c", 0, 0))))
        .withMessageContaining("no pod has the rank index 1");
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> RankTable.of(Map.of()))
        .withMessageContaining("no pod has the rank index 0");
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> RankTable.of(Map.of(0, pod("a", 0))))
        .withMessageContaining("has no chips");
  }

  @Test
  void version12NeedsSuperDeviceIds() throws FormatException {
    PodConfiguration old = PodConfiguration.parse(Recorded.OLD_CONFIGURATION);

    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> RankTable.ofSuperPods(Map.of(0, old), 1))
        .withMessageContaining("chip 0 of the pod \"job2\" has no super device ID");
  }

  @Test
  void anInitializingTableNeedsNothingElse() throws FormatException {
    RankTable waiting = RankTable.initializing(Version.V1_2);
    String fromTheOperator =
        """
        {"status":"initializing","server_list":[],"server_count":"","version":"1.2",
         "super_pod_list":[]}
        """;

    assertThat(RankTable.parse("{\"status\":\"initializing\"}"))
        .isEqualTo(RankTable.initializing(Version.V1_0));
    assertThat(RankTable.parse(fromTheOperator)).isEqualTo(waiting);
    assertThat(RankTable.parse(waiting.toJson())).isEqualTo(waiting);
  }

  @Test
  void theOperatorsAddressesAreKept() throws FormatException {
    RankTable table =
        RankTable.parse(
            """
            {"status":"completed","server_count":"1","version":"1.0","server_list":[
              {"device":[{"device_id":"4","device_ip":"d","rank_id":"0"}],
               "hardware_type":"800I-A2-64G","server_id":"s","host_ip":"h","container_ip":"c"}]}
            """);
    Rank rank = new Rank(0, new Device(4, "d", OptionalLong.empty()));

    assertThat(table.servers())
        .containsExactly(new Server("s", Optional.of("h"), Optional.of("c"), List.of(rank)));
    assertThat(table.toJson()).contains("\"host_ip\":\"h\",\"container_ip\":\"c\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "completed"        | "done"             | its status is "done"
          "1.0"              | "2.0"              | its version is "2.0"
          "version"          | "group_count"      | has no field version
          "server_count":"1" | "server_count":"2" | counts 2 servers and lists 1
          "rank_id":"1"      | "rank_id":"0"      | gives the rank 0 twice
          """)
  void aDamagedOrForeignTableIsRefused(String good, String bad, String cause)
      throws FormatException {
    String json = RankTable.of(Map.of(0, pod("a", 0, 0, 1))).toJson().replace(good, bad);

    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> RankTable.parse(json))
        .withMessageContaining(cause);
  }

  private static PodConfiguration pod(String name, int superPod, int... chips) {
    List<Device> devices =
        Arrays.stream(chips)
            .mapToObj(id -> new Device(id, "10.1.0." + id, OptionalLong.of(100L + id)))
            .toList();
    return new PodConfiguration(
        name, name, Optional.of("10.0.0.1"), OptionalInt.of(superPod), devices);
  }
}
