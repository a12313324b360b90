package io.npukit.plugin.flags;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.command.flags.Flag;
import io.npukit.command.logging.LogSettings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  private static final Features NO_FEATURES = new Features(false, false, 1, false, false);

  private static final List<String> MACHINES = List.of("910-8", "310P-duo");

  @Test
  void noFlagsGiveTheDefaults() {
    Settings defaults =
        new Settings(
            Path.of("/"),
            Optional.empty(),
            Path.of("/var/lib/kubelet/device-plugins/npukit"),
            Optional.empty(),
            true,
            Injection.AUTO,
            PlacementPolicy.COMPACT,
            false,
            false,
            Set.of(),
            Duration.ofSeconds(5),
            Duration.ofSeconds(60),
            Optional.empty(),
            true,
            OptionalInt.empty(),
            Optional.empty(),
            Optional.empty(),
            false,
            false,
            false,
            false,
            false,
            NO_FEATURES,
            new LogSettings(Path.of("/var/log/mindx-dl/devicePlugin/devicePlugin.log"), 0, 7, 30));

    assertThat(CommandLine.parse(List.of(), MACHINES))
        .isEqualTo(new Outcome.Run(defaults, List.of()));
  }

  @Test
  void everyWorkingFlagReachesItsSetting() {
    Outcome.Run run =
        run(
            "-hostRoot=/host -stateDir=/state -simulate=910-8 -useAscendDocker=false"
                + " -deviceInjection=cdi -placement=vendor -illegalPlacement=reject -numaHints"
                + " -excludeDevices=0,3,255 -listWatchPeriod=0x10 -deviceResetTimeout=600"
                + " -metricsAddress=localhost:9 -enable-healthz -healthz-address=1025"
                + " -metricsHccn=false -driverRoot=/var/lib/Ascend/driver/"
                + " -trustOwner=hwMindX -logFile=/a.log -logLevel -1 -maxAge=8 -maxBackups=180");

    assertThat(run.notes()).isEmpty();
    assertThat(run.settings())
        .isEqualTo(
            new Settings(
                Path.of("/host"),
                Optional.of(Path.of("/var/lib/Ascend/driver")),
                Path.of("/state"),
                Optional.of("910-8"),
                false,
                Injection.CDI,
                PlacementPolicy.VENDOR,
                true,
                true,
                Set.of(0, 3, 255),
                Duration.ofSeconds(16),
                Duration.ofSeconds(600),
                Optional.of(InetSocketAddress.createUnresolved("localhost", 9)),
                false,
                OptionalInt.of(1025),
                Optional.of("hwMindX"),
                Optional.empty(),
                false,
                false,
                false,
                false,
                false,
                NO_FEATURES,
                new LogSettings(Path.of("/a.log"), -1, 8, 180)));
  }

  @Test
  void refusesADriverRootThatTheHostWouldNotKnow() {
    assertThat(CommandLine.parse(List.of("-driverRoot=Ascend/driver"), MACHINES))
        .isNotInstanceOf(Outcome.Run.class)
        .asString()
        .contains("-driverRoot", "absolute");
  }

  @Test
  void defaultPathsLieUnderTheHostRootEvenWhenItIsRelative() {
    Path root = Path.of("host").toAbsolutePath();
    Settings settings = run("-hostRoot=./host/").settings();

    assertThat(settings.hostRoot()).isEqualTo(root);
    assertThat(settings.stateDir())
        .isEqualTo(root.resolve("var/lib/kubelet/device-plugins/npukit"));
    assertThat(settings.log().file())
        .isEqualTo(root.resolve("var/log/mindx-dl/devicePlugin/devicePlugin.log"));
  }

  @Test
  void aKubeConfigIsMadeAbsoluteAndAnEmptyOneIsNone() {
    assertThat(run("-kubeConfig=a.conf").settings().kubeConfig())
        .contains(Path.of("a.conf").toAbsolutePath());
    assertThat(run("-kubeConfig=").settings().kubeConfig()).isEmpty();
  }

  @Test
  void theInstallGuidesSpellingIsTheSameFlag() {
    assertThat(run("-userAscendDocker=false").settings().useAscendDocker()).isFalse();
    assertThat(run("-userAscendDocker=false -useAscendDocker").settings().useAscendDocker())
        .isTrue();
  }

  @Test
  void everyFlagAcceptsItsOwnDefault() {
    List<String> args =
        PluginFlags.all().stream().map(f -> "-" + f.name() + "=" + f.defaultValue()).toList();

    assertThat(run(String.join(" ", args)).settings()).isEqualTo(run("--").settings());
  }

  @ParameterizedTest
  @CsvSource({
    "listWatchPeriod,3,1800",
    "deviceResetTimeout,10,600",
    "logLevel,-1,3",
    "maxAge,7,700",
    "maxBackups,1,180",
    "linkdownTimeout,1,30",
    "healthz-address,1025,65535"
  })
  void rangesIncludeTheirEndsAndNothingBeyond(String flag, int min, int max) {
    run("-" + flag + "=" + min);
    run("-" + flag + "=" + max);
    for (long value : new long[] {min - 1, max + 1, (1L << 32) + min}) {
      assertThat(problems("-" + flag + "=" + value))
          .singleElement()
          .asString()
          .contains("-" + flag + "=" + value, min + " to " + max);
    }
  }

  @Test
  void onlyTheLastRepeatIsRangeChecked() {
    assertThat(run("-logLevel=9 -logLevel=1").settings().log().level()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-enableSlowNode=true",
        "-softShareDevConfigDir=/a",
        "-useSingleDieMode=true",
        "-getPodFromKubelet=true",
        "-tls-cert-file=/a",
        "-tls-private-key-file=/a"
      })
  void aMissingFeatureIsRefusedByName(String flag) {
    assertThat(problems(flag))
        .singleElement()
        .asString()
        .startsWith(flag + " asks for ")
        .contains("Remove the flag");
  }

  @ParameterizedTest
  @CsvSource({
    "-hotReset=0, true, false, 1, false, false",
    "-hotReset=2, true, false, 1, false, false",
    "-presetVirtualDevice=false -volcanoType, false, true, 1, false, false",
    "-shareDevCount=100, false, false, 100, false, false",
    "-use310PMixedInsert, false, false, 1, true, false",
    "-fdFlag, false, false, 1, false, true"
  })
  void eachFeatureHasItsFlag(
      String line, boolean reset, boolean dynamic, int replicas, boolean byModel, boolean edge) {
    assertThat(run(line).notes()).isEmpty();
    assertThat(run(line).settings().features())
        .isEqualTo(new Features(reset, dynamic, replicas, byModel, edge));
  }

  @ParameterizedTest
  @CsvSource({
    "-hotReset=1, '', -hotReset=2",
    "-presetVirtualDevice=false, '', Add -volcanoType=true",
    "-use310PMixedInsert=true, -volcanoType, with -volcanoType=true",
    "-shareDevCount=2, -use310PMixedInsert, with -use310PMixedInsert=true",
    "-shareDevCount=2, -volcanoType, with -volcanoType=true",
    "-shareDevCount=2, -volcanoType -presetVirtualDevice=false, with -presetVirtualDevice=false"
  })
  void whatTheVendorRefusesOrDeprecatesIsRefused(String flag, String others, String remedy) {
    assertThat(problems(flag + " " + others))
        .singleElement()
        .asString()
        .startsWith(flag)
        .contains(remedy);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-volcanoType=true",
        "-presetVirtualDevice=false",
        "-shareDevCount=2",
        "-use310PMixedInsert=true",
        "-fdFlag=true",
        "-observeOnly=true",
        "-deviceInjection=runtime",
        "-deviceInjection=nodes",
        "-illegalPlacement=reject"
      })
  void whatCannotGoWithDraIsRefused(String flag) {
    assertThat(problems("-dra " + flag))
        .singleElement()
        .asString()
        .startsWith(flag)
        .contains("cannot be used with -dra=true");
  }

  @Test
  void draGoesWithResetsAndCdi() {
    assertThat(run("-dra -hotReset=2 -deviceInjection=cdi").settings().dra()).isTrue();
  }

  @Test
  void anEdgeStationLogsToTheEdgeFile() {
    Outcome.Run both = run("-fdFlag -logFile=/a.log -edgeLogFile=/b.log");

    assertThat(both.settings().log().file()).isEqualTo(Path.of("/b.log"));
    assertThat(both.notes()).singleElement().asString().startsWith("-logFile=/a.log has no effect");
    assertThat(run("-fdFlag -hostRoot=/host").settings().log().file())
        .isEqualTo(Path.of("/host/var/alog/AtlasEdge_log/devicePlugin.log"));
  }

  @Test
  void volcanoModeTakesItsOwnFlagsWithoutANote() {
    Outcome.Run run = run("-volcanoType=true -autoStowing=false -serverId=podUID");

    assertThat(run.notes()).isEmpty();
    assertThat(run.settings())
        .extracting(Settings::volcano, Settings::holdsRecovered, Settings::podUidAsServerId)
        .containsOnly(true);
  }

  @Test
  void anObserverLeavesTheRunningPluginsLogFileAlone() {
    assertThat(run("-observeOnly").settings().log().file())
        .isEqualTo(Path.of("/var/log/mindx-dl/devicePlugin/npukit-observer.log"));
  }

  @Test
  void aNeutralValueIsAcceptedInAnySpelling() {
    assertThat(run("-volcanoType=F -shareDevCount=0x1 -hotReset=-01 -autoStowing=1").notes())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-mode=ascend310P",
        "-linkdownTimeout=30",
        "-autoStowing=false",
        "-dealWatchHandler=true",
        "-checkCachedPods=false",
        "-edgeLogFile=/a.log",
        "-thirdPartyScanDelay=0",
        "-healthz-address=2000"
      })
  void aFlagWithoutEffectGetsANoteAndChangesNothing(String flag) {
    assertThat(run(flag).notes()).singleElement().asString().startsWith(flag + " has no effect.");
    assertThat(run(flag).settings()).isEqualTo(run("--").settings());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -mode=Ascend910              | Did you mean ascend910?
          -simulate=910-9              | 910-8, 310P-duo
          -deviceInjection=CDI         | Did you mean cdi?
          -placement=compcat           | Did you mean compact?
          -illegalPlacement=           | warn, reject
          -excludeDevices=0,256        | holds 256
          -excludeDevices=0,,1         | such as 0,3
          -excludeDevices=010          | such as 0,3
          -excludeDevices=Ascend910-3  | such as 0,3
          -metricsAddress=8080         | :8080
          -metricsAddress=::1:80       | [::1]:8080
          -metricsAddress=:65536       | 0 to 65535
          -metricsAddress=http://a:80  | HOST:PORT
          -healthz-address=:11251      | a port alone
          -trustOwner=a,b              | name or uid
          -hostRoot=                   | Give a path
          -logFile=/var/../a.log       | absolute path
          -logFile=./a.log             | absolute path
          -logFile=/                   | Add a file name
          -edgeLogFile=/a/./b          | absolute path
          -thirdPartyScanDelay=-1      | from 0 up
          -shareDevCount=0             | 1 to 100
          -hotReset=3                  | -1 to 2
          """)
  void aBadValueIsOneProblemThatNamesFlagValueAndRemedy(String flag, String remedy) {
    assertThat(problems(flag)).singleElement().asString().startsWith(flag).contains(remedy);
  }

  @ParameterizedTest
  @CsvSource({":8080,0.0.0.0,8080", "[::1]:80,::1,80", "[::]:1,::,1", "127.0.0.1:0,127.0.0.1,0"})
  void readsListenAddressesWithoutResolvingThem(String text, String host, int port) {
    assertThat(run("-metricsAddress=" + text).settings().metricsAddress())
        .contains(InetSocketAddress.createUnresolved(host, port));
  }

  @Test
  void theProbeAndTheMetricsCannotShareAPort() {
    assertThat(problems("-enable-healthz -metricsAddress=:11251"))
        .singleElement()
        .asString()
        .contains("-healthz-address=11251", "-metricsAddress");
  }

  @Test
  void allProblemsComeAtOnceAndABooleanWithASpaceIsJustOneOfThem() {
    assertThat(problems("-volcanoType false -loglevel=1 -maxAge=3"))
        .containsExactly(
            "-volcanoType false: a Boolean flag takes its value only after an equals sign."
                + " Write -volcanoType=false.",
            "-loglevel=1 is not a known flag. Did you mean -logLevel?",
            "-maxAge=3 is out of range. Use a whole number from 7 to 700.");
  }

  @Test
  void helpListsEveryFlagAndMachine() {
    String text = ((Outcome.Help) parse("-maxAge=3 -h")).text();

    assertThat(text).contains("910-8, 310P-duo", "-userAscendDocker");
    assertThat(PluginFlags.all())
        .allSatisfy(flag -> assertThat(text).contains("  -" + flag.name()));
  }

  @Test
  void versionNeedsSoundSyntaxButNotSoundValues() {
    assertThat(parse("-version -maxAge=1")).isEqualTo(new Outcome.Version());
    assertThat(parse("-version -nonsense")).isInstanceOf(Outcome.Invalid.class);
  }

  @Test
  void anyTextGivesShortPrintableProblemsAndNoException() {
    Random random = new Random(1);
    String[] pieces = {
      "-", "=", "\n", "\033[2J", "\0", "é", "/", ".", ":", ",", "1", "x".repeat(9000)
    };
    List<Flag> flags = PluginFlags.all();
    List<String> problems = new ArrayList<>();
    for (int round = 0; round < 2000; round++) {
      StringBuilder junk = new StringBuilder();
      for (int i = random.nextInt(4); i > 0; i--) {
        junk.append(pieces[random.nextInt(pieces.length)]);
      }
      String flag = "-" + flags.get(random.nextInt(flags.size())).name();
      List<String> args =
          random.nextBoolean() ? List.of(flag, junk.toString()) : List.of(flag + junk);
      if (CommandLine.parse(args, MACHINES) instanceof Outcome.Invalid invalid) {
        problems.addAll(invalid.problems());
      }
    }

    assertThat(problems).hasSizeGreaterThan(1000).allMatch(text -> text.matches("[ -~]{1,400}"));
  }

  private static Outcome parse(String line) {
    return CommandLine.parse(List.of(line.split(" ")), MACHINES);
  }

  private static Outcome.Run run(String line) {
    assertThat(parse(line)).isInstanceOf(Outcome.Run.class);
    return (Outcome.Run) parse(line);
  }

  private static List<String> problems(String line) {
    assertThat(parse(line)).isInstanceOf(Outcome.Invalid.class);
    return ((Outcome.Invalid) parse(line)).problems();
  }
}
