public class Account {
    private int balance;

    public Account(int opening) {
        balance = opening;
    }

    public void deposit(int amount) {
        balance += amount;
    }

    public boolean withdraw(int amount) {
        boolean hasEnough = amount <= balance;
        balance -= hasEnough ? amount : 0;
        return hasEnough;
    }

    public int balance() {
        return balance;
    }
}
