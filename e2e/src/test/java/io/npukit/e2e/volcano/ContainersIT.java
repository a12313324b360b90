package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.volcano.BoundPod.visible;
import static io.npukit.e2e.volcano.Recorded.CONFIGURATION;
import static io.npukit.e2e.volcano.Recorded.KUBELET_IDS;
import static io.npukit.e2e.volcano.Recorded.NODE_IP;
import static io.npukit.e2e.volcano.Recorded.REAL;
import static io.npukit.e2e.volcano.Recorded.configurationV7;
import static io.npukit.e2e.volcano.Recorded.names;
import static io.npukit.testkit.kubelet.ContainerRequest.app;
import static io.npukit.testkit.kubelet.ContainerRequest.init;
import static io.npukit.testkit.kubelet.ContainerRequest.plain;
import static io.npukit.testkit.kubelet.ContainerRequest.sidecar;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.PodResourcesApi;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Volcano names chips for the whole pod, and the kubelet asks for each container. */
class ContainersIT {
  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @ParameterizedTest(name = "the kubelet follows the preference: {0}")
  @ValueSource(booleans = {true, false})
  void severalContainersShareOutThePodsChipsInOrder(boolean steered) throws Exception {
    serve(steered);
    BoundPod bystander = node.bind("bystander", 4);
    BoundPod pod =
        node.pod("job")
            .containers(app("a", NPU, 1), app("b", NPU, 2), app("c", NPU, 1))
            .placedOn(0, 1, 2, 3)
            .bind();

    Map<String, Allocation> answers = pod.admit();

    assertThat(visible(answers.get("a"))).containsExactly(0);
    assertThat(visible(answers.get("b"))).containsExactlyInAnyOrder(1, 2);
    assertThat(visible(answers.get("c"))).containsExactly(3);
    assertThat(pod.awaitServed(0, 1, 2, 3))
        .containsEntry(KUBELET_IDS, steered ? names(0, 1, 2, 3) : names(4, 5, 6, 7))
        .containsEntry(CONFIGURATION, configurationV7("job", NODE_IP, 0, 1, 2, 3));
    assertThat(visible(bystander.run())).containsExactly(4);
  }

  @ParameterizedTest(name = "the kubelet follows the preference: {0}")
  @ValueSource(booleans = {true, false})
  void anInitContainerUsesItsPodsChipsAndHandsThemOn(boolean steered) throws Exception {
    serve(steered);
    BoundPod bystander = node.bind("bystander", 7);
    BoundPod growing =
        node.pod("growing")
            .containers(init("setup", NPU, 1), app("a", NPU, 1), app("b", NPU, 1))
            .placedOn(0, 1)
            .bind();
    BoundPod shrinking =
        node.pod("shrinking")
            .containers(init("setup", NPU, 2), app("main", NPU, 1))
            .placedOn(2, 3)
            .bind();
    BoundPod initOnly =
        node.pod("init-only").containers(init("setup", NPU, 1), plain("main")).placedOn(4).bind();

    assertThat(visible(initOnly.admit().get("setup"))).containsExactly(4);
    Map<String, Allocation> shrunk = shrinking.admit();
    Map<String, Allocation> grown = growing.admit();

    assertThat(visible(shrunk.get("setup"))).containsExactlyInAnyOrder(2, 3);
    assertThat(visible(shrunk.get("main"))).hasSize(1).isSubsetOf(2, 3);
    assertThat(visible(grown.get("a"))).isEqualTo(visible(grown.get("setup")));
    assertThat(List.of(visible(grown.get("a")), visible(grown.get("b"))))
        .containsExactlyInAnyOrder(List.of(0), List.of(1));
    growing.awaitServed(0, 1);
    shrinking.awaitServed(2, 3);
    initOnly.awaitServed(4);
    assertThat(visible(bystander.run())).containsExactly(7);
    node.deviceInfo.awaitFree(5, 6);
  }

  @ParameterizedTest
  @EnumSource(names = {"V1", "V1ALPHA1_ONLY"})
  void aRestartableInitContainerKeepsAChipOfItsOwn(PodResourcesApi api) throws Exception {
    node.server910(kubelet -> kubelet.podResources(api)).serve();
    BoundPod bystander = node.bind("bystander", 0);
    BoundPod pod =
        node.pod("job")
            .containers(sidecar("side", NPU, 1), app("main", NPU, 1))
            .placedOn(4, 5)
            .bind();

    Map<String, Allocation> answers = pod.admit();

    assertThat(visible(answers.get("side"))).containsExactly(4);
    assertThat(visible(answers.get("main"))).containsExactly(5);
    pod.awaitServed(4, 5);
    assertThat(visible(bystander.run())).containsExactly(0);
  }

  @Test
  void containersAndPodsWithoutChipsChangeNothing() throws Exception {
    serve(true);
    BoundPod web = node.pod("web").containers(plain("nginx")).bind();
    web.admit();
    BoundPod pod =
        node.pod("job")
            .containers(plain("proxy"), app("main", NPU, 2), plain("logs"))
            .placedOn(2, 3)
            .bind();

    assertThat(visible(pod.run())).containsExactlyInAnyOrder(2, 3);

    assertThat(pod.awaitServed(2, 3))
        .containsEntry(CONFIGURATION, configurationV7("job", NODE_IP, 2, 3));
    assertThat(web.annotations()).isEmpty();
  }

  @Test
  void aPodWithTheWholeNodeGetsWhateverItsSchedulerLeftOut() throws Exception {
    int[] all = {0, 1, 2, 3, 4, 5, 6, 7};
    serve(true);

    BoundPod fromV3 = node.bind("from-v3", all);
    assertThat(visible(fromV3.run())).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
    assertThat(fromV3.awaitServed(all))
        .containsEntry(CONFIGURATION, configurationV7("from-v3", NODE_IP, all));
    node.deviceInfo.awaitFree();
    fromV3.remove();

    String own = configurationV7("from-v7", "the-schedulers-id", all);
    BoundPod fromV7 =
        node.pod("from-v7")
            .placedOn(all)
            .annotated(Map.of(REAL, names(all), CONFIGURATION, own))
            .bind();
    assertThat(visible(fromV7.run())).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
    assertThat(fromV7.awaitServed(all))
        .containsEntry(KUBELET_IDS, names(all))
        .containsEntry(CONFIGURATION, own);
  }

  private void serve(boolean steered) throws IOException {
    node.server910().serve();
    if (!steered) {
      node.kubelet().ignorePreferences();
    }
  }
}
