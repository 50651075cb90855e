import java.util.Scanner;

/** Gives each line of facelets to cube555 and min2phase, and prints {@code = SECONDS MOVES}. */
public class Cube555 {
    public static void main(String[] arguments) {
        cs.cube555.Search.init();
        cs.min2phase.Search.init();
        cs.cube555.Search reducer = new cs.cube555.Search();
        cs.min2phase.Search finisher = new cs.min2phase.Search();
        Scanner input = new Scanner(System.in);
        while (input.hasNextLine()) {
            String facelets = input.nextLine();
            long began = System.nanoTime();
            String[] reduced = reducer.solveReduction(facelets, 0);
            // The limits are those of cube555's own program.
            String moves = reduced[0] + finisher.solution(reduced[1], 21, Integer.MAX_VALUE, 500, 0);
            System.out.println("\n= " + (System.nanoTime() - began) / 1e9 + " " + moves);
        }
    }
}
