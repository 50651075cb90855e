import java.util.Scanner;

/** Gives each line of facelets to TPR, and prints {@code = SECONDS MOVES}. */
public class Tpr {
    public static void main(String[] arguments) {
        cs.threephase.Search.init();
        cs.threephase.Search search = new cs.threephase.Search();
        search.with_rotation = false;
        Scanner input = new Scanner(System.in);
        while (input.hasNextLine()) {
            String facelets = input.nextLine();
            long began = System.nanoTime();
            String moves = search.solution(facelets);
            System.out.println("\n= " + (System.nanoTime() - began) / 1e9 + " " + moves);
        }
    }
}
