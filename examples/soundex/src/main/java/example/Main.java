package example;

import org.apache.commons.codec.language.Soundex;

/** Prints the Soundex code of each name that it is given. */
public final class Main {
    private Main() {}

    public static void main(String[] names) {
        for (String name : names) {
            System.out.println(name + " " + Soundex.US_ENGLISH.encode(name));
        }
    }
}
