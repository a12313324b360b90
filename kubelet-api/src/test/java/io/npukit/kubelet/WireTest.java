package io.npukit.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.DeviceList;
import io.npukit.testkit.kubelet.PluginOptions;
import io.npukit.testkit.kubelet.Registration;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Checks our .proto files against the stand-in kubelet, which goes by field numbers. */
class WireTest extends NodeFixture {
  @Test
  void registersWithTheOptionsThatItAlsoServes() throws Exception {
    StandInKubelet kubelet = kubelet();
    connect(kubelet, builder(ECHO));

    assertThat(kubelet.registrations()).hasSize(1);
    Registration registration = kubelet.registrations().get(0);
    assertThat(registration.version()).isEqualTo("v1beta1");
    assertThat(registration.endpoint()).isEqualTo(SOCKET);
    assertThat(registration.resourceName()).isEqualTo(RESOURCE);
    assertThat(registration.authority()).isEqualTo("localhost");
    assertThat(registration.options())
        .isEqualTo(new PluginOptions(false, true))
        .isEqualTo(kubelet.options(RESOURCE));
  }

  @Test
  void numaNodeZeroIsPresentAndAnUnknownNodeIsNot() throws Exception {
    StandInKubelet kubelet = kubelet();
    closing(
        builder(ECHO)
            .start(
                List.of(
                    new Device("a", true, OptionalInt.of(0)),
                    new Device("b", false, OptionalInt.of(3)),
                    new Device("c", true))));

    assertThat(kubelet.awaitAllocatable(RESOURCE, 2).devices())
        .containsExactly(
            new DeviceList.Entry("a", "Healthy", List.of(0L)),
            new DeviceList.Entry("b", "Unhealthy", List.of(3L)),
            new DeviceList.Entry("c", "Healthy", List.of()));
  }

  @Test
  void everyPartOfAGrantReachesTheKubelet() throws Exception {
    StandInKubelet kubelet = kubelet();
    connect(
        kubelet,
        builder(
            ids ->
                new ContainerGrant(
                    Map.of("IDS", String.join(",", ids), "EMPTY", ""),
                    List.of(new DeviceNode("/dev/in", "/dev/out", "rw")),
                    List.of(new Mount("/in", "/out", true), new Mount("/a", "/b", false)),
                    Map.of("note", "größe"),
                    List.of("example.com/widget=0"))));

    assertThat(kubelet.allocate(RESOURCE, List.of("w2", "w0")))
        .isEqualTo(
            new Allocation(
                List.of("w2", "w0"),
                Map.of("IDS", "w2,w0", "EMPTY", ""),
                List.of(new Allocation.DeviceNode("/dev/in", "/dev/out", "rw")),
                List.of(
                    new Allocation.Mount("/in", "/out", true),
                    new Allocation.Mount("/a", "/b", false)),
                Map.of("note", "größe"),
                List.of("example.com/widget=0")));
  }

  @Test
  void aPreferenceTravelsBothWays() throws Exception {
    AtomicReference<PreferenceRequest> seen = new AtomicReference<>();
    StandInKubelet kubelet = kubelet();
    connect(
        kubelet,
        builder(
            new DevicePlugin() {
              @Override
              public List<String> prefer(PreferenceRequest request) {
                seen.set(request);
                return List.of("w1", "w3");
              }

              @Override
              public ContainerGrant allocate(List<String> deviceIds) {
                return grant("");
              }
            }));

    assertThat(kubelet.prefer(RESOURCE, List.of("w3", "w1", "w0"), List.of("w1"), 2))
        .containsExactly("w1", "w3");
    assertThat(seen).hasValue(new PreferenceRequest(List.of("w3", "w1", "w0"), List.of("w1"), 2));
    assertThat(kubelet.admit("pod", RESOURCE, 2).deviceIds()).containsExactlyInAnyOrder("w1", "w3");
  }
}
