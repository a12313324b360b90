package io.npukit.e2e.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.e2e.plugin.Rig;
import io.npukit.kube.KubeClient;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.FormatException;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** A 910 server: the packaged standalone plugin, which publishes, under the stand-in kubelet. */
record Worker(String name, Rig rig, KubeClient admin) {
  /** Starts the plugin, and does not wait for it. */
  void start(ControlPlane plane) throws IOException {
    admin.create(
        "/api/v1/nodes",
        Pods.json(
            """
            {metadata: {name: %1$s, labels: {accelerator-type: module, host: %1$s}},
             status: {capacity: {pods: 110, '%2$s': 8}, allocatable: {pods: 110, '%2$s': 8},
                      addresses: [{type: InternalIP, address: '127.0.0.1'}]}}
            """
                .formatted(name, Rig.NPU)));
    admin.mergePatch("/api/v1/nodes/" + name, Pods.json("{spec: {taints: null}}"));
    rig.environment.put("NODE_NAME", name);
    rig.node("910-8").start("-kubeConfig=" + plane.kubeconfig());
  }

  /**
   * Admits a pod as the kubelet would, and returns its chips once the plugin has annotated them.
   */
  ChipSet admit(String pod, int chips) throws IOException {
    Pods pods = new Pods(admin);
    String uid = pods.get(pod).getAsJsonObject("metadata").get("uid").getAsString();
    rig.kubelet.awaitAllocatable(Rig.NPU, 8);
    rig.kubelet.admit(
        new PodId("default", pod, uid), List.of(ContainerRequest.app("job", Rig.NPU, chips)));
    return await()
        .atMost(Rig.PATIENCE)
        .until(() -> Pods.chipsOf(pods.get(pod)), set -> set.size() == chips);
  }

  /** Runs a pod on exactly these chips. */
  void occupy(String pod, int... chips) throws IOException {
    new Pods(admin).create(pod, chips.length, "nodeName: " + name);
    rig.kubelet.ignorePreferences(
        IntStream.of(chips).mapToObj(id -> "Ascend910-" + id).toArray(String[]::new));
    assertThat(admit(pod, chips.length)).isEqualTo(ChipSet.of(chips));
    rig.kubelet.followPreferences();
  }

  ChipSet freeList() throws IOException, FormatException {
    JsonObject data =
        admin
            .get("/api/v1/namespaces/kube-system/configmaps/" + DeviceInfoConfigMap.name(name))
            .getAsJsonObject("data");
    String info = data.get(DeviceInfoConfigMap.DEVICE_INFO).getAsString();
    return ChipLists.from(DeviceInfo.parse(info).deviceList()).free();
  }

  void end(String pod) throws IOException {
    rig.kubelet.release(pod);
    new Pods(admin).delete(pod);
  }
}
