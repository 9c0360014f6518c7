package accounts;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import lombok.AllArgsConstructor;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

@Pooled
@RequiredArgsConstructor
public class Accounts implements ItemFactory<Accounts.Account> {
    private final String owner;

    @Getter
    @AllArgsConstructor
    public static class Account {
        private String owner;
    }

    @Override
    public Account create() {
        return new Account(owner);
    }

    public static Object run() {
        try (var pool = new AccountPool(new Accounts("made by Lombok")); var account = pool.client()) {
            return account.getOwner();
        }
    }
}
