package io.npukit.cli.place;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of {@code npukit place}. */
@Command(
    name = "place",
    description = "Chooses the chips of one node for a pod, and explains the choice.",
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  npukit place --machine 910-8 --free 0,1,2,5 --count 2",
      "  echo '{\"machine\":\"910-8\",\"free\":[0,1,2,5],\"request\":2}' | npukit place --batch",
      "",
      "Exit status: 0 placed, or every line answered; 1 refused; 2 bad input."
    })
public final class PlaceCommand implements Callable<Integer> {
  private static final int REFUSED = 1;

  private final InputStream in;
  private final OutputStream out;
  private final boolean unicode;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--machine",
      paramLabel = "NAME",
      completionCandidates = MachineNames.class,
      description = "${COMPLETION-CANDIDATES}; or any count of cards, as in 300I-32 or 310P-4.")
  private @Nullable String machine;

  @Option(
      names = "--free",
      paramLabel = "IDS",
      description = "The free, healthy chips, such as 0,1,4-7. By default all.")
  private @Nullable String free;

  @Option(names = "--count", paramLabel = "N", description = "How many chips the pod asks for.")
  private @Nullable Integer count;

  @Option(names = "--policy", paramLabel = "NAME", description = "compact (the default) or vendor.")
  private String policy = "compact";

  @Option(
      names = "--batch",
      description = "Read one JSON question a line from standard input, and answer each on a line.")
  private boolean batch;

  /** Creates the command. The drawing uses box characters if {@code unicode} is set. */
  public PlaceCommand(InputStream in, OutputStream out, boolean unicode) {
    this.in = in;
    this.out = out;
    this.unicode = unicode;
  }

  @Override
  public Integer call() {
    try {
      return batch ? answerAll() : answerOne();
    } catch (BadQuestionException e) {
      throw new ParameterException(requireNonNull(spec).commandLine(), e.getMessage(), e);
    } catch (IOException e) {
      complain("cannot go on: " + e.getMessage() + ".");
      return ExitCode.USAGE;
    }
  }

  private int answerOne() throws BadQuestionException, IOException {
    if (machine == null || count == null) {
      throw new BadQuestionException("Give --machine and --count, or --batch.");
    }
    Optional<ChipSet> chips = free == null ? Optional.empty() : Optional.of(ChipList.parse(free));
    Question question = Question.of(machine, chips, count);
    Placement placement = question.ask(policy());
    out.write(Picture.of(question.node(), placement, unicode).getBytes(UTF_8));
    out.flush();
    return placement instanceof Placement.Placed ? ExitCode.OK : REFUSED;
  }

  private int answerAll() throws BadQuestionException, IOException {
    if (machine != null || free != null || count != null) {
      throw new BadQuestionException(
          "With --batch each line gives its own machine, free chips and request. Leave out"
              + " --machine, --free and --count.");
    }
    long badLines = Batch.answer(in, out, policy());
    if (badLines > 0) {
      complain("lines with an error: " + badLines + ". The others were answered.");
    }
    return badLines == 0 ? ExitCode.OK : ExitCode.USAGE;
  }

  private Policy policy() throws BadQuestionException {
    return switch (policy.toLowerCase(Locale.ROOT)) {
      case "compact" -> Policy.compact();
      case "vendor" -> Policy.vendor();
      default ->
          throw new BadQuestionException(
              "Unknown policy " + BadQuestionException.quote(policy) + ". Use compact or vendor.");
    };
  }

  private void complain(String text) {
    requireNonNull(spec).commandLine().getErr().println("npukit place: " + text);
  }

  static final class MachineNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Machine.names().iterator();
    }
  }
}
