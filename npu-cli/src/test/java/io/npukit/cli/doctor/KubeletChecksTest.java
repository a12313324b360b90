package io.npukit.cli.doctor;

import static io.npukit.cli.doctor.SoundNode.PLUGINS;
import static io.npukit.cli.doctor.SoundNode.STATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.cli.doctor.SoundNode.Result;
import io.npukit.volcano.NameCustomization;
import java.nio.file.Files;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class KubeletChecksTest {
  private static final String CHECKPOINT = PLUGINS + "kubelet_internal_checkpoint";

  @RegisterExtension final SoundNode node = new SoundNode();

  @Test
  void aKubeletThatDoesNotListenIsAProblem() throws Exception {
    node.kill(PLUGINS + "kubelet.sock");
    assertThat(node.doctor().problem("kubelet")).contains("Nothing listens on");

    node.delete(PLUGINS + "kubelet.sock");
    assertThat(node.doctor().problem("kubelet")).contains("kubelet.sock is missing");
  }

  @Test
  void podResourcesAreEssentialOnlyWhereTheModeNeedsThem() throws Exception {
    node.delete("var/lib/kubelet/pod-resources");

    assertThat(node.doctor().warning("kubelet")).contains("pod-resources/kubelet.sock is missing");
    assertThat(node.doctor("--", "-hotReset=2").problem("kubelet")).contains("This mode needs it");
  }

  @Test
  void aServiceUserNeedsTheCapabilityToWriteInTheKubeletsFolder() throws Exception {
    node.chmod(PLUGINS, "rwxr-xr-x");
    node.user = new User(node.user.uid() + 1, Set.of(), false);
    Result result = node.doctor();
    assertThat(result.of("kubelet", Level.PROBLEM))
        .contains("may not write in", "CAP_DAC_OVERRIDE");
    assertThat(result.of("plugin", Level.PROBLEM)).contains("keep its state", "write its log");

    node.user = new User(node.user.uid(), Set.of(), true);
    node.doctor().isClean();
  }

  @Test
  void aDraDriverNeedsTheRegistryAndPodResourcesButNoDevicePluginSocket() throws Exception {
    node.delete(PLUGINS + "kubelet.sock");
    assertThat(node.doctor("--", "-dra").of("kubelet", Level.PROBLEM))
        .hasLineCount(1)
        .contains("plugins_registry is missing");

    node.write("var/lib/kubelet/plugins_registry/other", "");
    Result result = node.doctor("--", "-dra");
    assertThat(result.of("kubelet", Level.PROBLEM)).isEmpty();
    assertThat(result.of("api", Level.PROBLEM)).contains("dra mode does not start without it");

    node.write("var/lib/kubelet/plugins", "");
    node.delete("var/lib/kubelet/pod-resources");
    assertThat(node.doctor("--", "-dra").of("kubelet", Level.PROBLEM))
        .contains("could not create its socket", "This mode needs it");
  }

  @Test
  void theVendorsDraDriverIsAnotherPlugin() throws Exception {
    node.listen("var/lib/kubelet/plugins/npu.huawei.com/dra.sock");

    assertThat(node.doctor().problem("other-plugins")).contains("npu.huawei.com/dra.sock");
  }

  @Test
  void aFolderThatAllMayWriteInGetsAWarning() throws Exception {
    node.chmod(PLUGINS, "rwxrwxrwx");

    assertThat(node.doctor().warning("kubelet")).contains("chmod o-w");
  }

  @Test
  void aListenerOnOurSocketIsAProblemExceptBeforeASwapOrOnceItHasEnded() throws Exception {
    node.listen(PLUGINS + "Ascend910.sock");
    assertThat(node.doctor().problem("other-plugins"))
        .contains("Ascend910.sock", "process " + ProcessHandle.current().pid());
    assertThat(node.doctor("--", "device-plugin").warning("other-plugins"))
        .contains("Stop that device plugin");

    node.kill(PLUGINS + "Ascend910.sock");
    node.doctor().isClean();
  }

  @Test
  void anotherAscendPluginsSocketIsAProblemAndAnotherDevicesIsNot() throws Exception {
    node.listen(PLUGINS + "input.sock");
    node.doctor().isClean();

    node.listen(PLUGINS + "Ascend910B3.sock");
    assertThat(node.doctor("--", "device-plugin").problem("other-plugins"))
        .contains("Ascend910B3.sock", "one chip to two pods");
  }

  @Test
  void theCheckpointShowsAnotherPluginsResources() throws Exception {
    node.write(
        CHECKPOINT,
        """
        {"Data":{"PodDeviceEntries":[
          {"PodUID":"a","ContainerName":"c","ResourceName":"huawei.com/Ascend910B4","DeviceIDs":["x"]},
          {"PodUID":"b","ContainerName":"c","ResourceName":"huawei.com/Ascend310P-2c.1cpu","DeviceIDs":["y"]}],
         "RegisteredDevices":{"huawei.com/Ascend910":["a"],"huawei.com/Ascend910B3":["b"],
          "huawei.com/Ascend910A":[],"huawei.com/roce":["c"]}}}
        """);

    Result result = node.doctor();

    assertThat(result.problem("other-plugins")).hasLineCount(1).contains("huawei.com/Ascend910B3");
    assertThat(result.of("other-plugins", Level.WARNING))
        .hasLineCount(1)
        .contains("huawei.com/Ascend910B4");
  }

  @Test
  void aPluginThatDoesNotAnswerIsAProblem() throws Exception {
    node.listen(STATE + "control.sock");

    assertThat(node.doctor("--timeout=3").problem("plugin")).contains("gave no answer");
  }

  @Test
  void filesThatWouldStopThePluginsStartAreProblems() throws Exception {
    node.write(NameCustomization.PATH.substring(1), "{");
    Files.createDirectories(node.root.resolve("var/log/mindx-dl/devicePlugin/devicePlugin.log"));

    assertThat(node.doctor().problem("plugin"))
        .contains("deviceNameCustomization.json", "devicePlugin.log is not a regular file");
  }
}
