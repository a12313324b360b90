package io.npukit.cli.doctor;

import static io.npukit.cli.doctor.SoundNode.CONTAINERD;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.cli.doctor.SoundNode.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuntimeCheckTest {
  private static final String BINARY =
      "usr/local/Ascend/Ascend-Docker-Runtime/ascend-docker-runtime";
  private static final String CRI = "version = 2\n[plugins.\"io.containerd.grpc.v1.cri\"]\n";
  private static final String ASCEND =
      CRI + "containerd.runtimes.ascend.options.BinaryName = '/" + BINARY + "'\n";
  private static final String DOCKER =
      "{\"default-runtime\":\"ascend\",\"runtimes\":{\"ascend\":{\"path\":\"/" + BINARY + "\"}}}";

  @RegisterExtension final SoundNode node = new SoundNode();

  @Test
  void injectionByTheRuntimeNeedsItInstalledAndAsTheDefault() throws Exception {
    node.write(CONTAINERD, CRI);
    assertThat(with("runtime").problem("runtime")).contains("needs the Ascend runtime");

    node.write(CONTAINERD, ASCEND + "containerd.default_runtime_name = 'ascend'\n");
    assertThat(with("runtime").problem("runtime")).contains(BINARY + ", which is missing");

    node.write(BINARY, "");
    with("runtime").isClean();

    node.write(CONTAINERD, ASCEND);
    assertThat(with("runtime").warning("runtime")).contains("not as its default");
  }

  @Test
  void theRuntimeMayAlsoStandInForRuncUnderTheOldShim() throws Exception {
    node.write(BINARY, "");
    node.write(
        CONTAINERD,
        CRI
            + "containerd.runtimes.runc.runtime_type = 'io.containerd.runtime.v1.linux'\n"
            + "[plugins.'io.containerd.runtime.v1.linux']\nruntime = '/"
            + BINARY
            + "'\n");

    with("runtime").isClean();
  }

  @Test
  void cpuPinningGetsAWarningWhereOnlyTheRuntimeAddsTheNodes() throws Exception {
    node.write(BINARY, "");
    node.write("etc/docker/daemon.json", "\uFEFF" + DOCKER + "\r\n");
    node.write("var/lib/kubelet/cpu_manager_state", "{\"policyName\":\"static\"}");

    assertThat(with("auto").warning("runtime")).contains("pins CPUs");
    with("nodes").isClean();
  }

  @Test
  void cdiMustBeOnAndLookInOurFolder() throws Exception {
    node.write(CONTAINERD, CRI + "enable_cdi = false\ncdi_spec_dirs = ['/etc/cdi']\n");
    assertThat(with("cdi").problem("runtime")).contains("CDI turned off", "cdi_spec_dirs");

    node.write(CONTAINERD, CRI + "# enable_cdi = true\n");
    assertThat(with("cdi").warning("runtime")).contains("unless this is containerd 2");

    node.write(CONTAINERD, "version = 3\n");
    with("cdi").isClean();

    node.write("var/run/cdi", "");
    assertThat(with("cdi").problem("runtime")).contains("cdi is not a folder");
  }

  @Test
  void draNeedsCdiAndHasNoOtherWayIn() throws Exception {
    node.write(CONTAINERD, CRI + "enable_cdi = false\n");
    assertThat(node.doctor("--", "-dra").of("runtime", Level.PROBLEM))
        .contains("CDI turned off", "do without -dra")
        .doesNotContain("deviceInjection");

    node.write(CONTAINERD, CRI + "enable_cdi = true\n");
    assertThat(node.doctor("--", "-dra").of("runtime", Level.OK)).contains("npukit-dra.json");
  }

  @Test
  void anImportedFileCountsHoweverItWasSaved() throws Exception {
    node.write(CONTAINERD, "imports = ['conf.d/*.toml']\n" + CRI + "enable_cdi = false\n");
    node.write(
        "etc/containerd/conf.d/cdi.toml",
        ("\uFEFF" + CRI + "\nEnable_CDI = true\n").replace("\n", "\r\n"));

    with("cdi").isClean();
  }

  @Test
  void dockerCannotDoCdiWhateverItsOwnContainerdSays() throws Exception {
    node.write("etc/docker/daemon.json", "{}");
    node.write(CONTAINERD, "disabled_plugins = ['cri']\n" + CRI + "enable_cdi = true\n");

    assertThat(with("cdi").problem("runtime")).contains("Only Docker");
  }

  @Test
  void aBrokenConfigurationIsNamedAndNeverQuoted() throws Exception {
    node.write(CONTAINERD, CRI + "pw = hunter2\n");
    node.write("etc/docker/daemon.json", "{\"hunter2\": }");

    assertThat(node.doctor().warning("runtime"))
        .contains("not valid TOML at line 3", "daemon.json is not a valid JSON object at line 1")
        .doesNotContain("hunter2");
    assertThat(with("cdi").problem("runtime")).hasLineCount(1).contains("could not be read");
    assertThat(with("runtime").problem("runtime")).hasLineCount(1).contains("could not be read");
  }

  @Test
  void dockersRuntimeDoesNotVouchForContainerd() throws Exception {
    node.write(BINARY, "");
    node.write("etc/docker/daemon.json", DOCKER);
    node.write(CONTAINERD, CRI);
    assertThat(with("runtime").warning("runtime")).contains("but not that of containerd");

    node.write(CONTAINERD, "disabled_plugins = ['cri']\n");
    with("runtime").isClean();
  }

  @Test
  void criOIsNotAccusedOfWhatIsNotChecked() throws Exception {
    node.write("etc/crio/crio.conf", "");

    assertThat(with("runtime").warning("runtime")).contains("CRI-O's configuration is not checked");
    assertThat(with("cdi").of("runtime", Level.OK)).contains("CRI-O supports CDI");
  }

  @Test
  void containerdsFileMayHave128Kibibytes() throws Exception {
    String config = CRI + "enable_cdi = true\n";
    String longest = config + "#".repeat((128 << 10) - config.length());
    node.write(CONTAINERD, longest);
    with("cdi").isClean();

    node.write(CONTAINERD, longest + "#");
    assertThat(node.doctor().warning("runtime")).contains("larger than 128 KiB");
  }

  @Test
  void importsAreFollowedToTheEndAndEachFileCountsOnce() throws Exception {
    node.write(CONTAINERD, "imports = ['conf.d/a.toml']\n" + CRI + "enable_cdi = false\n");
    node.write("etc/containerd/conf.d/a.toml", "imports = ['b.toml', '/" + CONTAINERD + "']\n");
    node.write("etc/containerd/conf.d/b.toml", CRI + "enable_cdi = true\n");

    with("cdi").isClean();
  }

  @Test
  void anImportThatWipesTheCriSectionOfContainerd1GetsAWarning() throws Exception {
    node.write(CONTAINERD, "imports = ['more.toml']\n" + CRI + "enable_cdi = true\n");
    node.write("etc/containerd/more.toml", CRI + "sandbox_image = 'pause'\n");

    assertThat(with("cdi").warning("runtime")).contains("keeps only the last file's");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          containerd/config.toml | imports = ['[a']         | no file's name or pattern
          containerd/config.toml | imports = ["a\\u0000"]   | no file's name or pattern
          containerd/config.toml | imports = 'a.toml'       | imports as a list
          docker/daemon.json     | {"runtimes": ["ascend"]} | an object of objects
          docker/daemon.json     | {"default-runtime": 1}   | other than a string
          docker/daemon.json     | {"default-runtime": "x"} | not exactly the name
          docker/daemon.json     | null                     | not a valid JSON object
          """)
  void aSettingOfTheWrongShapeIsNamed(String file, String text, String cause) throws Exception {
    node.write("etc/" + file, text);

    assertThat(node.doctor().warning("runtime")).contains(file, cause);
  }

  private Result with(String injection) {
    return node.doctor("--", "-deviceInjection=" + injection);
  }
}
