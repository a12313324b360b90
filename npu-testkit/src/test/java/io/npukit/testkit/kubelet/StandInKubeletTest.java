package io.npukit.testkit.kubelet;

import static io.npukit.testkit.kubelet.FakePlugin.RESOURCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandInKubeletTest {
  private static final PluginOptions PLAIN = new PluginOptions(false, false);
  private static final PluginOptions PREFERRING = new PluginOptions(false, true);

  @TempDir Path root;
  private StandInKubelet kubelet;
  private final List<FakePlugin> plugins = new ArrayList<>();

  @AfterEach
  void closeAll() {
    kubelet.close();
    plugins.forEach(FakePlugin::close);
    plugins.clear();
  }

  @Test
  void dialsBackInsideRegisterWithTheChosenAuthority() throws Exception {
    kubelet = StandInKubelet.builder(root).authority("/a/path").start();
    FakePlugin plugin = plugin("w.sock", PREFERRING);

    plugin.register("v1beta1", RESOURCE);

    assertThat(plugin.calls).containsExactly("GetDevicePluginOptions");
    assertThat(plugin.authority).isEqualTo("/a/path");
    assertThat(kubelet.awaitAllocatable(RESOURCE, 4).unhealthyIds()).containsExactly("e");
  }

  @Test
  void anOldKubeletTakesTheOptionsFromTheRequest() throws Exception {
    kubelet = StandInKubelet.builder(root).dialAfterRegister().start();

    assertThat(connect(PREFERRING).calls).isEmpty();
    assertThat(kubelet.options(RESOURCE)).isEqualTo(PLAIN);
  }

  @Test
  void refusesAWrongVersionAWrongNameAndAPluginThatCannotBeDialled() throws Exception {
    kubelet = StandInKubelet.start(root);
    FakePlugin plugin = plugin("w.sock", PLAIN);

    assertThatThrownBy(() -> plugin.register("v1", RESOURCE)).hasMessageContaining("version");
    assertThatThrownBy(() -> plugin.register("v1beta1", "cpu"))
        .hasMessageContaining("resource name");
    Files.delete(kubelet.devicePlugins().resolve("w.sock"));
    assertThatThrownBy(() -> plugin.register("v1beta1", RESOURCE)).hasMessageContaining("options");
    assertThat(kubelet.registrations()).hasSize(3).allMatch(each -> each.refusal().isPresent());
  }

  @Test
  void makesOnlyTheOptionalCallsThatAPluginAsksFor() throws Exception {
    kubelet = StandInKubelet.start(root);
    FakePlugin plugin = connect(new PluginOptions(true, false));

    kubelet.admit("pod", RESOURCE, 2);

    assertThat(plugin.calls)
        .containsExactly("GetDevicePluginOptions", "Allocate", "PreStartContainer");
  }

  @Test
  void givesEachHealthyDeviceToOnePodUntilItIsReleased() throws Exception {
    kubelet = StandInKubelet.start(root);
    connect(PLAIN);
    List<String> first = kubelet.admit("first", RESOURCE, 3).deviceIds();

    assertThatThrownBy(() -> kubelet.admit("second", RESOURCE, 2))
        .isInstanceOf(AdmissionException.class)
        .hasMessageContaining("2 requested, 1 available");
    assertThat(kubelet.admit("second", RESOURCE, 1).deviceIds())
        .doesNotContainAnyElementsOf(first)
        .doesNotContain("e");
    kubelet.release("first");
    assertThat(kubelet.admit("third", RESOURCE, 3).deviceIds()).hasSameElementsAs(first);
  }

  @Test
  void treatsAPreferenceAsAdvice() throws Exception {
    kubelet = StandInKubelet.start(root);
    connect(PREFERRING).preference = List.of("c", "e", "nonsense");

    assertThat(kubelet.admit("pod", RESOURCE, 2).deviceIds())
        .hasSize(2)
        .contains("c")
        .isSubsetOf("a", "b", "c", "d");
  }

  @Test
  void anAppContainerMustIncludeTheDevicesOfAnInitContainer() throws Exception {
    kubelet = StandInKubelet.start(root);
    FakePlugin plugin = connect(PREFERRING);

    Map<String, Allocation> held =
        kubelet.admit(
            "pod",
            List.of(
                ContainerRequest.app("main", RESOURCE, 3),
                ContainerRequest.app("helper", RESOURCE, 1),
                ContainerRequest.init("setup", RESOURCE, 1)));

    Fields forMain = plugin.preferRequests.get(1);
    assertThat(forMain.strings(1)).containsExactlyInAnyOrder("a", "b", "c", "d");
    assertThat(forMain.strings(2)).isEqualTo(held.get("setup").deviceIds());
    assertThat(forMain.integer(3)).isEqualTo(3);
    assertThat(held.get("main").deviceIds())
        .containsAll(held.get("setup").deviceIds())
        .doesNotContainAnyElementsOf(held.get("helper").deviceIds());
  }

  @Test
  void theSeedDecidesTheOrderOfIds() throws Exception {
    List<List<String>> orders = new ArrayList<>();
    for (long seed : new long[] {1, 1, 2}) {
      if (kubelet != null) {
        closeAll();
      }
      kubelet = StandInKubelet.builder(root).seed(seed).start();
      connect(PLAIN);
      orders.add(kubelet.admit("pod", RESOURCE, 4).deviceIds());
    }

    assertThat(orders.get(0)).isEqualTo(orders.get(1)).isNotEqualTo(orders.get(2));
  }

  @Test
  void theEndOfAnOldStreamDisconnectsTheNewestClient() throws Exception {
    kubelet = StandInKubelet.start(root);
    FakePlugin old = connect(PLAIN);
    plugin("new.sock", PLAIN).register("v1beta1", RESOURCE);
    kubelet.awaitList(RESOURCE, list -> list.stream() == 2);

    plugins.remove(old);
    old.close();

    kubelet.awaitDisconnected(RESOURCE);
    assertThatThrownBy(() -> kubelet.allocate(RESOURCE, List.of("a")))
        .hasMessageContaining("No plugin");
  }

  @Test
  void aRestartDeletesSocketsAndKeepsFoldersAndPods() throws Exception {
    kubelet = StandInKubelet.start(root);
    connect(PLAIN);
    kubelet.admit("pod", RESOURCE, 4);
    Files.createDirectory(kubelet.devicePlugins().resolve("state"));

    kubelet.restart();

    assertThat(kubelet.devicePlugins().toFile().list())
        .containsExactlyInAnyOrder("kubelet.sock", "kubelet_internal_checkpoint", "state");
    assertThat(kubelet.allocatable(RESOURCE)).isZero();
    connect(PLAIN);
    assertThatThrownBy(() -> kubelet.admit("next", RESOURCE, 1))
        .hasMessageContaining("0 available");
  }

  @Test
  void aWaitInVainSaysWhatItSaw() {
    kubelet = StandInKubelet.builder(root).patience(Duration.ofMillis(1)).stopped();

    assertThatIllegalStateException()
        .isThrownBy(() -> kubelet.awaitAllocatable(RESOURCE, 1))
        .withMessageContainingAll(RESOURCE, "0 registrations");
  }

  private FakePlugin plugin(String socket, PluginOptions options) throws IOException {
    FakePlugin plugin = new FakePlugin(kubelet.devicePlugins().resolve(socket), options);
    plugins.add(plugin);
    return plugin;
  }

  private FakePlugin connect(PluginOptions options) throws IOException {
    FakePlugin plugin = plugin("w.sock", options);
    plugin.register("v1beta1", RESOURCE);
    kubelet.awaitAllocatable(RESOURCE, 4);
    return plugin;
  }
}
