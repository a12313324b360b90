package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.SystemdHost.SERVICE;
import static io.npukit.e2e.cluster.SystemdHost.UNPACKED;
import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.cluster.VolcanoScheduler.Decision;
import io.npukit.testkit.cluster.CommandResult;
import io.npukit.testkit.cluster.VendorRole;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * The shipped archive as a service under real systemd, in Volcano mode on a sealed KubeConfig.
 *
 * <p>An emulated JVM starts slowly, so the tests follow one node's life in order: from the vendor's
 * service to ours, and back.
 */
@TestMethodOrder(OrderAnnotation.class)
@Tag("guest")
class HostServiceIT {
  @RegisterExtension static final SystemdHost HOST = new SystemdHost();

  private static final String SLOW = "slow";
  private static final String VENDOR = "device-plugin";
  private static final String SETTINGS = "/etc/npukit/device-plugin.conf";
  private static final String PLUGINS = "/var/lib/kubelet/device-plugins";
  private static final String LOG = "/var/log/mindx-dl/devicePlugin/devicePlugin.log";
  private static final String SEALED = "/etc/mindx-dl/device-plugin/kubeconfig.sealed";
  private static final String VENDOR_FILES =
      """
      files='/etc/systemd/system/device-plugin.service /usr/local/bin/device-plugin
        /usr/local/bin/cert-importer /etc/mindx-dl/kmc_primary_store/master.ks'
      lsattr $files
      stat -c '%n %i %a %U %z' $files
      """;
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: %1$s}
      spec:
        schedulerName: volcano
        hostNetwork: true
        restartPolicy: Never
        automountServiceAccountToken: false
        containers:
        - name: main
          image: %2$s
          resources: {limits: {huawei.com/Ascend910: 2}}
          command: [sh, -c, 'ls /dev/davinci[0-9]* > /dev/termination-log']
      """;

  private static String vendorFiles;

  @BeforeAll
  static void prepareANodeWithTheVendorsService(@TempDir Path scratch) throws IOException {
    HOST.addDriver(scratch);
    HOST.addVendorService();
    HOST.unpackArchive();
    HOST.inGuest("groupadd HwBaseUser; groupadd HwDmUser");
    vendorFiles = HOST.inGuest(VENDOR_FILES);
  }

  @Test
  @Order(1)
  void aSystemdWithoutAmbientCapabilitiesIsRefusedBeforeAnythingChanges() {
    HOST.inGuest(
        """
        printf '#!/bin/sh\\n/bin/systemctl "$@" | grep -v Ambient\\n' > /usr/local/sbin/systemctl
        chmod +x /usr/local/sbin/systemctl
        """);
    try {
      assertRefused(HOST.install(""), "This systemd has no AmbientCapabilities=");
    } finally {
      HOST.inGuest("rm /usr/local/sbin/systemctl");
    }
    assertThat(HOST.inGuest("find /opt /etc -name '*npukit*'")).isEmpty();
    assertThat(HOST.node().run("id hwMindX").status()).isNotZero();
  }

  @Test
  @Order(2)
  void theVendorsServiceRunsOnUntilItsFlagsAreCarriedOver() {
    String pid = HOST.property(VENDOR, "MainPID");

    assertRefused(HOST.install(""), "device-plugin -volcanoType=true", "Put its flags into FLAGS=");

    assertThat(HOST.property(VENDOR, "MainPID")).isEqualTo(pid).isNotEqualTo("0");
    assertThat(HOST.states(SERVICE)).isEqualTo("disabled inactive");
    assertThat(HOST.inGuest("cat " + SETTINGS)).contains("\nNODE_NAME=npu-node\n");
  }

  @Test
  @Order(3)
  void theFilesBelongToRootAndTheCommandsLeaveTheVendorsTheirNames() {
    assertThat(HOST.inGuest("find /opt/npukit ! -type l \\( ! -user root -o -perm /022 \\)"))
        .isEmpty();
    assertThat(HOST.inGuest("find /usr/local/bin -type l -printf '%f %l\\n'").lines())
        .contains(
            "npukit /opt/npukit/bin/npukit",
            "npukit-cert-importer /opt/npukit/bin/cert-importer",
            "npukit-device-plugin /opt/npukit/bin/device-plugin");
    assertThat(HOST.inGuest(VENDOR_FILES)).isEqualTo(vendorFiles);
  }

  @Test
  @Order(4)
  @Tag(SLOW)
  void settingsOrADriverThatCannotWorkLeaveTheNodeToTheVendorsService() {
    String template = HOST.inGuest("cat " + SETTINGS);

    writeSettings("FLAGS=-volcanoType");
    assertThat(HOST.install("--no-start").outputOrThrow()).contains("then start the service");
    writeSettings("NODE_NAME=another\nFLAGS=-volcanoType");
    assertRefused(HOST.install(""), "runs with NODE_NAME=npu-node");
    writeSettings("FLAGS=-maxAge=3");
    assertRefused(HOST.install(""), "-maxAge=3 is out of range", "Correct FLAGS");
    writeSettings("NODE_NAME=npu-node\nFLAGS=-volcanoType -hotReset 2");
    assertRefused(HOST.install(""), "lets only root reset", "Volcano mode needs a KubeConfig");
    writeSettings("NODE_NAME=npu-node\nFLAGS=-volcanoType -kubeConfig=/etc/absent");
    assertRefused(HOST.install(""), "/etc/absent", "did not begin to serve, and is disabled");
    assertThat(HOST.states(VENDOR)).isEqualTo("enabled active");
    writeSettings("NODE_NAME=npu-node\nFLAGS=");
    HOST.inGuest("chmod o+w " + GuestDriver.LIBRARY_FOLDER);
    try {
      assertRefused(HOST.install(""), "libdcmi.so", "did not begin to serve, and is disabled");
    } finally {
      HOST.inGuest("chmod o-w " + GuestDriver.LIBRARY_FOLDER);
    }

    assertThat(HOST.states(VENDOR)).isEqualTo("enabled active");
    assertThat(HOST.states(SERVICE)).matches("disabled (inactive|failed)");
    writeSettings(template);
  }

  @Test
  @Order(5)
  void onceTheKubeConfigIsSealedTheServiceTakesOverFromTheVendors() {
    HOST.inGuest(
        """
        cp /share/ca.crt /root/
        sed 's/token: .*/token: %s/' /share/kubeconfig > /root/node.conf
        /opt/npukit/bin/cert-importer -kubeConfig=/root/node.conf
        test ! -e /root/node.conf
        """
            .formatted(VendorRole.V7_3.grant(HOST.plane())));
    writeSettings("\uFEFFNODE_NAME=npu-node\r\n\r\nFLAGS=\"-volcanoType=true -logLevel=0\"\r");

    HOST.inGuest("/opt/npukit/systemd/install");

    assertThat(HOST.states(SERVICE)).isEqualTo("enabled active");
    assertThat(HOST.states(VENDOR)).isEqualTo("disabled inactive");
    assertThat(vendorProcesses()).isEmpty();
    assertThat(HOST.inGuest("stat -c '%U %a' " + SEALED)).isEqualTo("hwMindX 400");
    HOST.awaitAllocatable(8);
  }

  @Test
  @Order(6)
  void thePluginIsHwMindXInTheBoardsGroupsWithTwoCapabilitiesOnItsOwnJava() {
    String process = "/proc/" + HOST.servicePid();

    assertConfined(process);
    assertThat(HOST.inGuest("ps -o supgrp:99= -p " + HOST.servicePid()).split(",", -1))
        .containsExactlyInAnyOrder("hwMindX", "HwHiAiUser", "HwBaseUser", "HwDmUser");
    assertThat(HOST.inGuest("readlink " + process + "/exe")).startsWith("/opt/npukit/runtime/bin/");
    assertThat(HOST.inGuest("cat " + process + "/maps"))
        .contains(GuestDriver.LIBRARY_FOLDER + "/libdcmi.so", "/opt/npukit/lib/classes/cluster.jsa")
        .containsPattern("/opt/npukit/lib/.*libjnidispatch");
    assertThat(HOST.inGuest("findmnt -no OPTIONS -N " + HOST.servicePid() + " /tmp | tail -n 1"))
        .contains("noexec");
    assertThat(HOST.inGuest("stat -c '%F %a %u:%g' " + PLUGINS + "/Ascend910.sock"))
        .isEqualTo("socket 600 0:0");
  }

  @Test
  @Order(7)
  void systemdFindsNoFaultInTheUnitAndRatesItsExposureLow() {
    assertThat(HOST.inGuest("systemd-analyze verify --man=no " + SERVICE + ".service")).isEmpty();
    assertThat(HOST.inGuest("systemd-analyze security " + SERVICE + " | tail -n 1"))
        .contains(" OK ");
  }

  @Test
  @Order(8)
  void aPodGetsTheChipsThatWereClaimedForItFromTheConfigMap() throws Exception {
    assertAPodGetsItsClaim("first");
  }

  @Test
  @Order(9)
  void aSecondInstallChangesNothing() {
    String everything =
        """
        find /opt/npukit /usr/local/bin /etc/npukit /etc/mindx-dl /etc/systemd/system \\
          /etc/passwd /etc/group -printf '%p %i %m %u %C@\\n'
        """;
    String before = HOST.inGuest(everything);
    String pid = HOST.servicePid();

    HOST.install("").outputOrThrow();

    assertThat(HOST.inGuest(everything)).isEqualTo(before);
    assertThat(HOST.servicePid()).isEqualTo(pid);
  }

  @Test
  @Order(10)
  void badSettingsAreNamedByLineAndLeaveTheServiceRunning() {
    String pid = HOST.servicePid();
    HOST.inGuest("cp %1$s /root/settings; echo NODENAME=x >> %1$s".formatted(SETTINGS));
    try {
      assertRefused(HOST.install(""), SETTINGS + ", line 4: NODENAME is not a setting");
    } finally {
      HOST.inGuest("cp /root/settings " + SETTINGS);
    }
    assertThat(HOST.servicePid()).isEqualTo(pid);
  }

  @Test
  @Order(11)
  void theServiceComesBackAfterSigkillAndHearsTheDriversFaults() {
    String pid = HOST.servicePid();

    HOST.inGuest("kill -KILL " + pid);

    patiently("a new process").until(() -> !List.of("0", pid).contains(HOST.servicePid()));
    HOST.awaitLiveChipCount();
    assertThat(HOST.property(SERVICE, "NRestarts")).isEqualTo("1");
    assertThat(HOST.inGuest("cat /var/log/libdcmi.report"))
        .isNotEmpty()
        .doesNotContain("violation");
  }

  @Test
  @Order(12)
  @Tag(SLOW)
  void pauseLetsGoOfTheDriverAndResumeKeepsTheProcessAndItsCapabilities() {
    String pid = HOST.servicePid();

    HOST.inGuest("npukit pause");
    assertThat(HOST.inGuest("cat /proc/" + pid + "/maps")).doesNotContain("libdcmi.so");
    HOST.awaitAllocatable(0);
    HOST.inGuest("npukit resume");

    HOST.awaitAllocatable(8);
    assertThat(HOST.servicePid()).isEqualTo(pid);
    assertConfined("/proc/" + pid);
  }

  @Test
  @Order(13)
  @Tag(SLOW)
  void anUpgradeAfterAnInterruptedOneRestartsOnTheNewFilesAndSettings() throws Exception {
    String pid = HOST.servicePid();
    HOST.inGuest(
        """
        mkdir -p /opt/.npukit-staged/half /opt/.npukit-replaced/half /opt/npukit.old
        touch %s/added /opt/npukit/dropped
        rm /etc/mindx-dl/.config/npukit-backup.keys
        """
            .formatted(UNPACKED));
    writeSettings(
        "NODE_NAME=npu-node\nFLAGS=-volcanoType -deviceInjection=cdi -metricsAddress=:8080");

    HOST.install("").outputOrThrow();

    assertThat(HOST.servicePid()).isNotEqualTo(pid);
    assertThat(HOST.inGuest("rmdir /opt/npukit.old; ls -A /opt | grep npukit")).isEqualTo("npukit");
    assertThat(HOST.inGuest("ls /opt/npukit").lines()).contains("added").doesNotContain("dropped");
    assertThat(HOST.inGuest("ls /etc/mindx-dl/.config")).isEqualTo("npukit-backup.keys");
    HOST.awaitLiveChipCount();
    assertAPodGetsItsClaim("through-cdi");
    assertThat(HOST.inGuest("cat /run/cdi/npukit.json")).contains(GuestDriver.LIBRARIES);
    patiently("a metric from hccn_tool")
        .until(
            () ->
                HOST.node()
                    .run("wget -qO- http://127.0.0.1:8080/metrics")
                    .output()
                    .contains("npu_chip_link_speed{"));
  }

  @Test
  @Order(14)
  @Tag(SLOW)
  void theServiceFollowsAKubeletThatMakesItsFolderAgain() {
    String pid = HOST.servicePid();

    HOST.inGuest("systemctl stop kubelet; rm -r " + PLUGINS + "; systemctl start kubelet");

    HOST.awaitLiveChipCount();
    assertThat(HOST.servicePid()).isEqualTo(pid);
    assertThat(HOST.inGuest("stat -c %U " + PLUGINS)).isEqualTo("root");
  }

  @Test
  @Order(15)
  @Tag(SLOW)
  void itTakesOverRootsStateAndFullLogInAKubeletFolderThatLinksIntoHome() {
    writeSettings("NODE_NAME=npu-node\nFLAGS=-volcanoType");
    HOST.inGuest(
        """
        systemctl stop %1$s kubelet
        mv /var/lib/kubelet /home/
        ln -s /home/kubelet /var/lib/kubelet
        mkdir -p %2$s/npukit
        cd %2$s/npukit
        touch lock
        echo '{"version":1,"separated":[3],"listed":[],"failed":[],"labelled":[],
          "linkFailed":[],"linkLabelled":[],"paused":false}' > holds.json
        truncate -s 20M %3$s
        echo >> %3$s
        chown -R 0:0 . %3$s
        chmod 600 lock holds.json
        systemctl start kubelet
        """
            .formatted(SERVICE, PLUGINS, LOG));

    HOST.install("").outputOrThrow();

    HOST.awaitAllocatable(7);
    assertThat(HOST.inGuest("head -n 1 " + LOG)).endsWith(" is starting.");
    HOST.inGuest("npukit release 3");
    HOST.awaitAllocatable(8);
    assertThat(HOST.inGuest("stat -c %U " + PLUGINS + "/npukit/holds.json")).isEqualTo("hwMindX");
  }

  @Test
  @Order(16)
  @Tag(SLOW)
  void aRebootStartsOurServiceAloneAndBeforeTheKubelet() throws Exception {
    HOST.node().reboot();

    HOST.awaitLiveChipCount();
    assertThat(startOf(SERVICE)).isPositive().isLessThan(startOf("kubelet"));
    assertThat(HOST.property(SERVICE, "NRestarts")).isEqualTo("0");
    assertThat(startOf(VENDOR)).isZero();
    assertAPodGetsItsClaim("after-reboot");
  }

  @Test
  @Order(17)
  @Tag(SLOW)
  void startingTheVendorsServiceByHandStopsOurs() {
    HOST.inGuest("systemctl start " + VENDOR);
    assertThat(HOST.property(SERVICE, "ActiveState")).isEqualTo("inactive");

    HOST.inGuest("systemctl start " + SERVICE);
    assertThat(vendorProcesses()).isEmpty();
  }

  @Test
  @Order(18)
  void uninstallingLeavesNothingRunningKeepsTheSecretsAndBringsTheVendorBack() {
    assertThat(HOST.inGuest("pgrep -u hwMindX")).isNotEmpty();

    HOST.inGuest("/opt/npukit/systemd/install --uninstall");

    assertThat(HOST.node().run("pgrep -u hwMindX")).isEqualTo(new CommandResult(1, ""));
    assertThat(HOST.inGuest("find /opt /usr/local/bin /etc/systemd /run/systemd -name '*npu*'"))
        .isEmpty();
    HOST.inGuest("ls " + SETTINGS + " " + SEALED + " " + PLUGINS + "/npukit/lock");
    assertThat(HOST.states(VENDOR)).isEqualTo("enabled active");
    assertThat(vendorProcesses()).hasSize(1);
    assertThat(HOST.inGuest(VENDOR_FILES)).isEqualTo(vendorFiles);
  }

  @Test
  @Order(19)
  @Tag(SLOW)
  void purgingIsRefusedWhileAnotherPluginUsesTheState() {
    String start = UNPACKED + "/bin/device-plugin -simulate=910-8 > /share/other.log 2>&1";
    String pid = HOST.inGuest(start + " & echo $!");
    try {
      patiently("its lock").until(() -> HOST.inGuest("cat /proc/locks").contains(" " + pid + " "));

      assertRefused(HOST.install("--uninstall --purge"), "Nothing was purged: the process " + pid);

      HOST.inGuest("ls " + SETTINGS + " " + SEALED + " " + PLUGINS + "/npukit/lock");
    } finally {
      HOST.inGuest(
          "kill -KILL %1$s; while grep -q ' %1$s ' /proc/locks; do sleep 1; done".formatted(pid));
    }
  }

  @Test
  @Order(20)
  void purgingRemovesOurSettingsStateAndKeysButNotTheVendorsKeys() {
    HOST.install("--uninstall --purge").outputOrThrow();

    assertThat(HOST.inGuest("find /etc " + PLUGINS + "/ -name '*npukit*' -o -name '*.sealed*'"))
        .isEmpty();
    assertThat(HOST.inGuest(VENDOR_FILES)).isEqualTo(vendorFiles);
    assertThat(HOST.states(VENDOR)).isEqualTo("enabled active");
  }

  private static void writeSettings(String text) {
    HOST.inGuest("cat > " + SETTINGS + " <<'END'\n" + text + "\nEND\n");
  }

  private static void assertRefused(CommandResult result, String... messages) {
    assertThat(result.output()).contains(messages);
    assertThat(result.status()).as(result.output()).isOne();
  }

  /** CAP_CHOWN is bit 0, and CAP_DAC_OVERRIDE bit 1. */
  private static void assertConfined(String process) {
    List<String> status = HOST.inGuest("cat " + process + "/status").lines().toList();
    assertThat(status)
        .contains("Uid:\t9000\t9000\t9000\t9000", "Gid:\t9000\t9000\t9000\t9000")
        .contains("NoNewPrivs:\t1", "Seccomp:\t2")
        .containsAll(
            Stream.of("CapInh", "CapPrm", "CapEff", "CapBnd", "CapAmb")
                .map(set -> set + ":\t0000000000000003")
                .toList());
  }

  private static void assertAPodGetsItsClaim(String pod) throws Exception {
    HOST.plane().apply(POD.formatted(pod, HOST.node().image()));
    try (VolcanoScheduler scheduler = new VolcanoScheduler(HOST.plane(), HOST.node().name())) {
      Decision decision = scheduler.decide(List.of(pod)).get(0);
      scheduler.bind(decision);

      patiently(pod + " to end").until(() -> statusOf(pod, ".phase").matches("Succeeded|Failed"));
      assertThat(statusOf(pod, ".containerStatuses[0].state.terminated.message").lines())
          .as(() -> statusOf(pod, ""))
          .containsExactlyInAnyOrderElementsOf(
              decision.chips().toList().stream().map(chip -> "/dev/davinci" + chip).toList())
          .hasSize(2);
    }
    HOST.plane().kubectl("delete", "pod", pod);
  }

  private static String statusOf(String pod, String field) {
    return HOST.plane().kubectl("get", "pod", pod, "-o=jsonpath={.status" + field + "}");
  }

  private static long startOf(String unit) {
    return Long.parseLong(HOST.property(unit, "ExecMainStartTimestampMonotonic"));
  }

  private static List<String> vendorProcesses() {
    return HOST.inGuest("ps -eo args").lines().filter("sleep 424242"::equals).toList();
  }
}
