package io.npukit.operator.agent.hccn;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.api.HostReport.Finding;
import io.npukit.operator.api.HostReport.HccnReport;
import io.npukit.operator.api.HostReport.Link;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.host.Host;
import io.npukit.testkit.host.HostFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HccnObserverTest {
  private static final Optional<String> ROOT = Optional.of("/var/lib/Ascend/driver");

  /** Answers for sound chips, unless a case of the test's comes first. */
  private static final String TOOL =
      """
      case "$2 $3 $4" in
        %s
        *'-ip -g') echo "ipaddr:192.0.2.1$2"; echo netmask:255.255.255.0 ;;
        *'-link -g') echo 'link status: UP' ;;
        *'-net_health -g') echo 'net health status: Success' ;;
        *) exit 2 ;;
      esac
      """;

  private final HostFolder folder =
      HostFolder.builder("910-4").driver("25.5.0", "/var/lib/Ascend").create();

  @AfterAll
  void deleteHost() {
    folder.close();
  }

  @Test
  void reportsEachChipAndOnlyReads() throws IOException {
    Map<String, String> before = folder.snapshot();

    HccnReport report = observe("");

    assertThat(report.state()).isEqualTo(Finding.READY);
    assertThat(report.links()).hasSize(4).contains(new Link(3, "192.0.2.13", true, "Success"));
    assertThat(folder.journal("hccn_tool"))
        .isNotEmpty()
        .allMatch(call -> call.matches("hccn_tool -i \\d -(ip|ip -inet6|link|net_health) -g"));
    assertThat(folder.snapshot()).isEqualTo(before);
  }

  @Test
  void callsNothingWhenOffOrWithoutWhatItNeeds() throws IOException {
    HccnObserver observer = new HccnObserver(Host.at(folder.root()));
    int calls = folder.journal().size();

    assertThat(observer.observe(false, machine("910", 4), ROOT).state()).isEqualTo(Finding.OFF);
    assertThat(observer.observe(true, machine("310p", 4), ROOT).state())
        .isEqualTo(Finding.NOT_APPLICABLE);
    assertNotReady(observer.observe(true, machine("910", 4), Optional.empty()), "NoDriver");
    assertNotReady(observer.observe(true, machine("910", 4), Optional.of("/opt")), "ToolMissing");
    assertNotReady(observer.observe(true, machine("910", 5), ROOT), "ChipsMissing");
    assertThat(folder.journal()).hasSize(calls);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -ip         | echo netmask:255.0.0.0                          | NoAddress
          -ip         | echo ipaddr:0.0.0.0                             | NoAddress
          -ip         | echo ipaddr:192.0.2.256                         | NoAddress
          -ip         | echo ipaddr:192.0.2.1; exit 1                   | ProbeFailed
          -link       | echo link status: DOWN                          | LinkDown
          -link       | echo link status: UP; exit 3                    | ProbeFailed
          -link       | echo link status: UPSET                         | ProbeFailed
          -link       | echo link status: UP; echo link status: DOWN    | ProbeFailed
          -link       | echo link status: UP >&2                        | ProbeFailed
          -net_health | true                                            | ProbeFailed
          """)
  void oneBadAnswerOfOneChipIsNotReady(String query, String script, String reason)
      throws IOException {
    assertNotReady(observe("'0 %s -g') %s ;;".formatted(query, script)), reason);
  }

  @Test
  void readsOtherSpacingCaseAndLineEnds() throws IOException {
    HccnReport report = observe("*-link*) printf 'notice\\r\\n  Link Status : up \\r\\n' ;;");

    assertThat(report.state()).isEqualTo(Finding.READY);
  }

  @Test
  void aChipMayHaveAnIpv6AddressAlone() throws IOException {
    HccnReport report =
        observe("'1 -ip -g') exit 1 ;; '1 -ip -inet6') echo ipv6_address:2001:db8::1 ;;");

    assertThat(report.state()).isEqualTo(Finding.READY);
    assertThat(report.links().get(1).address()).isEqualTo("2001:db8::1");
  }

  @Test
  void aFailedHealthCheckOnAWorkingLinkOnlyInforms() throws IOException {
    HccnReport report = observe("'2 -net_health -g') echo net health status: Receive timeout ;;");

    assertThat(report.state()).isEqualTo(Finding.READY);
    assertThat(report.message()).contains("Chips [2] do not reach");
  }

  @Test
  void aToolThatHangsIsGivenUp() throws IOException {
    folder.setHccnTool("exec sleep 600");

    HccnReport report =
        new HccnObserver(Host.at(folder.root()), Duration.ofMillis(200))
            .observe(true, machine("910", 4), ROOT);

    assertNotReady(report, "ProbeFailed");
    assertThat(report.message()).contains("did not end");
  }

  private HccnReport observe(String cases) throws IOException {
    folder.setHccnTool(TOOL.formatted(cases));
    return new HccnObserver(Host.at(folder.root())).observe(true, machine("910", 4), ROOT);
  }

  private static Machine machine(String chip, int chips) {
    return new Machine(chip, "amd64", HostFolder.KERNEL, "ubuntu22.04", chips);
  }

  private static void assertNotReady(HccnReport report, String reason) {
    assertThat(report.state()).isEqualTo(Finding.NOT_READY);
    assertThat(report.reason()).isEqualTo(reason);
  }
}
